#include "core/base/Numbers.h"
#include "core/edit/curves/CurveTools.h"
#include "core/edit/curves/Gimbal.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"

namespace keyarc {
namespace {

using Rewrite = std::function<ToolReport(Document&, int clip, KeySelection&, const ToolValues&, Progress&)>;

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

std::function<void()> opening(KeyEditors& keys, const LiveTool& settings, const Rewrite& rewrite)
{
    return [&keys, settings, rewrite] {
        const KeySelection chosen = keys.targetKeys();
        const QList<ChannelId> channels = chosen.keys();
        const auto angles = std::ranges::count_if(
            channels, [](const ChannelId& id) { return infoOf(id.address.property).isAngular(); });
        LiveTool tool = settings;
        tool.remembers = true;
        tool.help +=
            QString(keys.editor().selection().keys.isEmpty() ? " It acts on the whole of %1 channel%2."
                                                             : " It acts on the selected keys of %1 channel%2.")
                .arg(channels.size())
                .arg(channels.size() == 1 ? "" : "s");
        tool.apply = [=](EditorState& state, const EditContext&, const ToolValues& values, Progress& progress) {
            KeySelection selection = chosen;
            const ToolReport report = rewrite(state.document, state.clip, selection, values, progress);
            state.selection.keys = state.selection.keys.isEmpty() ? KeySelection() : selection;
            return textOf(report, angles > 0, angles < channels.size());
        };
        runTool(keys.commands().window(), keys.editor(), tool);
    };
}

} // namespace

void addToolCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    const auto add = [&](const QString& id, const LiveTool& tool, const Rewrite& rewrite) {
        keys.commands().add({.id = id,
                             .label = tool.title + "…",
                             .menu = "Curve",
                             .help = tool.help.chopped(1),
                             .run = opening(keys, tool, rewrite),
                             .enabled = keys.hasTargets()});
    };
    add("curves.smooth",
        {"Smooth",
         "Evens out jitter, keeping the ends.",
         {{"Radius", 3, {.step = 0.05, .decimals = 1, .unit = " frames", .minimum = 0, .maximum = 1000}}}},
        [](Document& document, int clip, KeySelection& selection, const ToolValues& values, Progress& progress) {
            return smoothKeys(document, clip, selection, values[0], progress);
        });
    add("curves.bake",
        {"Bake",
         "Makes evenly spaced keys.",
         {{"Every",
           1,
           {.step = 0.05, .decimals = 0, .unit = " frames", .minimum = 0.1, .maximum = 1000, .typedFractions = true}},
          {.label = "Joined by", .choices = {"Splines", "Lines", "Steps"}}}},
        [](Document& document, int clip, KeySelection& selection, const ToolValues& values, Progress& progress) {
            return bakeKeys(document, clip, selection, values[0] == 0 ? 1 : values[0],
                            static_cast<Interpolation>(values[1]), progress);
        });
    add("curves.reduce",
        {"Reduce",
         "Removes the keys that the motion can do without.",
         {{"Turns within", 0.5, {.step = 0.005, .unit = "°", .minimum = 0, .maximum = 45}},
          {"Other values within", 0.01, {.step = 0.0002, .decimals = 4, .minimum = 0, .maximum = 1e6}}}},
        [](Document& document, int clip, KeySelection& selection, const ToolValues& values, Progress& progress) {
            return reduceKeys(document, clip, selection, {values[0], values[1]}, progress);
        });
    keys.commands().add(
        {.id = "curves.eulerFilter",
         .label = "Euler Filter",
         .menu = "Curve",
         .help = "Remove flips and whole-turn jumps from angle curves, keeping every keyed pose",
         .run = editor.editing(
             "Euler filter",
             [&](EditorState& state, const EditContext&) {
                 std::set<NodeId> nodes;
                 for (const ChannelId& id : keys.targets()) {
                     if (id.address.property == Property::Rotation) {
                         nodes.insert(id.address.owner);
                     }
                 }
                 const int changed = filterEuler(state.document, state.clip, std::vector(nodes.begin(), nodes.end()));
                 emit editor.announced(
                     changed == 0
                         ? "There are no flips to remove"
                         : QString("Mended the angles of %1 pose%2").arg(changed).arg(changed == 1 ? "" : "s"));
             }),
         .enabled = keys.hasTargets()});
}

} // namespace keyarc
