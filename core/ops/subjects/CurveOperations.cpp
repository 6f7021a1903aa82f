#include "core/edit/curves/CurveTools.h"
#include "core/edit/curves/Gimbal.h"
#include "core/ops/subjects/Subjects.h"

#include <set>

namespace keyarc {
namespace {

QString textOf(const ToolReport& report, bool angles, bool others)
{
    QString text = QString("%L1 keys").arg(report.keysBefore);
    if (report.keysAfter != report.keysBefore) {
        text += QString(" become %L1").arg(report.keysAfter);
    }
    if (report.keysAfter < report.keysBefore) {
        text += QString(", %1% fewer")
                    .arg(formatNumber(100.0 * (report.keysBefore - report.keysAfter) / report.keysBefore, 1));
    }
    QStringList errors;
    if (angles) {
        errors << formatNumber(report.error.degrees) + "°";
    }
    if (others) {
        errors << formatNumber(report.error.units, 4) + " units";
    }
    return text + ".\nThe largest change on any frame is " + errors.join(" and ") + '.';
}

/// An operation that replaces runs of keys, and reports how far the motion changed.
Operation rewriting(Operation operation, ToolReport (*rewrite)(Call&, KeySelection&))
{
    operation.menu = "Curve";
    operation.target = Target::Keys;
    operation.remembers = true;
    operation.needs = need::channels();
    operation.propose = [](const Query& query, Form& form) {
        form.help += (query.editor.selection().keys.isEmpty() ? " It acts on the whole of "
                                                              : " It acts on the selected keys of ")
            + counted(query.channels().size(), "channel") + '.';
        // A position's tolerance is a length; that of other values is not.
        if (std::ranges::count(form.parameters, "units", &Parameter::name) > 0 && query.editor.document().unit() != 1
            && std::ranges::all_of(query.channels(), [&](const ChannelId& id) {
                   return infoOf(id.address.property).length || infoOf(id.address.property).isAngular();
               })) {
            proposeUnits(query, form);
        }
    };
    operation.run = [rewrite](Call& call) {
        KeySelection keys = call.keys();
        const QList<ChannelId> channels = keys.keys();
        if (channels.isEmpty()) {
            throw Error("There are no keys there. Select some keys, or a node that has them");
        }
        const auto angles = std::ranges::count_if(
            channels, [](const ChannelId& id) { return infoOf(id.address.property).isAngular(); });
        call.report = textOf(rewrite(call, keys), angles > 0, angles < channels.size());
        call.selection.keys = call.selection.keys.isEmpty() ? KeySelection() : keys;
    };
    return operation;
}

} // namespace

void declareCurves(OperationTable& table)
{
    table.push_back(rewriting(
        {.id = "curves.smooth",
         .label = "Smooth…",
         .summary = "Even out jitter, keeping the ends",
         .synonyms = "filter gaussian butterworth denoise",
         .parameters = {parameter::number(
             "radius", "Radius", 3, {.step = 0.05, .decimals = 1, .unit = " frames", .minimum = 0, .maximum = 1000})}},
        [](Call& call, KeySelection& keys) {
            return smoothKeys(call.document, call.clip, keys, call.number("radius"), call.progress);
        }));
    table.push_back(
        rewriting({.id = "curves.bake",
                   .label = "Bake…",
                   .summary = "Make evenly spaced keys",
                   .synonyms = "resample plot on twos",
                   .parameters = {parameter::frames("every", "Every", 1, 0.1, 1000),
                                  parameter::choice("interpolation", "Joined by", "spline",
                                                    {"spline", "linear", "step"}, {"Splines", "Lines", "Steps"})}},
                  [](Call& call, KeySelection& keys) {
                      return bakeKeys(call.document, call.clip, keys, call.number("every"),
                                      static_cast<Interpolation>(call.choice("interpolation")), call.progress);
                  }));
    table.push_back(
        rewriting({.id = "curves.reduce",
                   .label = "Reduce…",
                   .summary = "Remove the keys that the motion can do without",
                   .synonyms = "decimate simplify clean compress",
                   .parameters = {parameter::number("degrees", "Turns within", 0.5,
                                                    {.step = 0.005, .unit = "°", .minimum = 0, .maximum = 45}),
                                  parameter::number("units", "Other values within", 0.01,
                                                    {.step = 0.0002, .decimals = 4, .minimum = 0, .maximum = 1e6})}},
                  [](Call& call, KeySelection& keys) {
                      return reduceKeys(call.document, call.clip, keys, {call.number("degrees"), call.number("units")},
                                        call.progress);
                  }));
    table.push_back({.id = "curves.eulerFilter",
                     .label = "Euler Filter",
                     .summary = "Remove flips and whole-turn jumps from angle curves, keeping every keyed pose",
                     .menu = "Curve",
                     .synonyms = "gimbal unroll discontinuity",
                     .target = Target::Channels,
                     .needs = need::channels(),
                     .run = [](Call& call) {
                         std::set<NodeId> nodes;
                         for (const ChannelId& id : call.channels()) {
                             if (id.address.property == Property::Rotation) {
                                 nodes.insert(id.address.owner);
                             }
                         }
                         const int changed =
                             filterEuler(call.document, call.clip, std::vector(nodes.begin(), nodes.end()));
                         call.report = changed == 0 ? "There are no flips to remove"
                                                    : "Mended the angles of " + counted(changed, "pose");
                     }});
}

} // namespace keyarc
