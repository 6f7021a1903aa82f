#include "core/edit/keys/KeyShapes.h"
#include "core/edit/rig/Matching.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// Switches, such as an IK blend, stay stepped when a pose is not.
bool hasSteps(const Clip& clip)
{
    for (const auto& [id, channel] : clip.channels) {
        for (int index = 0; index + 1 < channel.curve.keys.size() && infoOf(id.address.property).transform; ++index) {
            if (channel.curve.keys.style(index).interpolation == Interpolation::Step) {
                return true;
            }
        }
    }
    return false;
}

/// `holds` says whether a key has the shape. `change` is told whether the first selected key has it already.
Operation reshaping(Operation operation, const std::function<bool(const KeyShape&)>& holds,
                    const std::function<void(Call&, bool held)>& change)
{
    operation.group = 3;
    operation.scope = "keys";
    operation.checked = [holds](const Query& query) {
        const auto shape = selectedShape(query.editor);
        return shape && holds(*shape);
    };
    operation.run = [change](Call& call) {
        call.selection.keys = call.keys();
        change(call, call.operation.checked(call));
        rematchSwitches(call.document, call.clip, call.editor.document());
        if (call.editor.isStepping() && hasSteps(call.editor.clip()) && !hasSteps(call.currentClip())) {
            call.outcome.stepping = false;
            call.report = "No stepped key is left, so Step New Keys is off";
        }
    };
    return operation;
}

constexpr auto orAllShown = ". With no key selected, all that are shown";

void declareInterpolations(OperationTable& table)
{
    const auto add = [&](Interpolation mode, const QString& label, const QString& summary, const QString& synonyms) {
        table.push_back(reshaping(
            {.id = "interpolation." + label.toLower(),
             .label = label,
             .summary = summary + orAllShown,
             .menu = "Key/Interpolation",
             .synonyms = synonyms,
             .target = Target::Keys,
             .needs = need::channels()},
            [mode](const KeyShape& shape) {
                return shape.interpolation == mode || (isCurved(mode) && isCurved(shape.interpolation));
            },
            [mode](Call& call, bool) { setInterpolation(call.document, call.clip, call.selection.keys, mode); }));
    };
    add(Interpolation::Spline, "Spline", "Curve smoothly to the next key", "bezier");
    add(Interpolation::Linear, "Linear", "Move to the next key at a constant rate", {});
    add(Interpolation::Step, "Step", "Hold until the next key", "stepped constant blocking");
}

void declareEasings(OperationTable& table)
{
    const QStringList shapes{"Sine", "Cubic", "Back", "Elastic", "Bounce"};
    const std::array<std::pair<QString, QString>, 3> ends{
        {{"In", "Ease away from the key, and arrive at speed"},
         {"Out", "Leave the key at speed, and ease to rest on the next"},
         {"In and Out", "Ease away from the key, and to rest on the next"}}};
    for (int shape = 0; shape < shapes.size(); ++shape) {
        for (int end = 0; const auto& [name, summary] : ends) {
            const Easing easing{static_cast<EaseShape>(shape), static_cast<EaseEnds>(end++)};
            const QString label = shapes[shape] + ' ' + name;
            const QString hops = easing.shape == EaseShape::Bounce
                ? ", in small hops. For a ball on the floor, use Contact Tangent"
                : "";
            table.push_back(reshaping(
                {.id = "ease." + label.toLower().remove(' '),
                 .label = label,
                 .summary = summary + hops + orAllShown,
                 .menu = "Key/Easing",
                 .target = Target::Keys,
                 .needs = need::channels()},
                [easing](const KeyShape& key) {
                    return key.interpolation == Interpolation::Ease && key.easing.shape == easing.shape
                        && key.easing.ends == easing.ends;
                },
                [easing](Call& call, bool) {
                    setEasing(call.document, call.clip, call.selection.keys, easing.shape, easing.ends);
                }));
        }
    }
}

void declareTangents(OperationTable& table)
{
    const auto declared = [](const QString& id, const QString& label, const QString& summary) {
        return Operation{.id = "tangent." + id,
                         .label = label,
                         .summary = summary,
                         .menu = "Key/Tangent",
                         .target = Target::SelectedKeys,
                         .needs = need::keys()};
    };
    const auto add = [&](Tangent tangent, const Operation& operation) {
        table.push_back(reshaping(
            operation, [tangent](const KeyShape& shape) { return shape.tangent == tangent; },
            [tangent](Call& call, bool) { setTangent(call.document, call.clip, call.selection.keys, tangent); }));
    };
    add(Tangent::Auto, declared("auto", "Auto Tangent", "Smooth, and never overshoots"));
    add(Tangent::CatmullRom, declared("catmullRom", "Catmull-Rom Tangent", "Flows through the key, and may overshoot"));
    add(Tangent::Tcb, declared("tcb", "TCB Tangent", "Shaped by tension, continuity and bias"));
    add(Tangent::Flat, declared("flat", "Flat Tangent", "Comes to rest on the key"));
    add(Tangent::Linear, declared("linear", "Linear Tangent", "Each handle points at the neighbouring key"));
    add(Tangent::Contact,
        declared("contact", "Contact Tangent (Bounce)",
                 "Bounce off the key: the fall and the rise stay true parabolas"));
    add(Tangent::Free, declared("free", "Free Handles", "Keep the shape, with handles that stay where they are put"));

    const auto addSwitch = [&](Operation operation, bool (*holds)(const KeyShape&),
                               void (*set)(Document&, int, KeySelection&, bool)) {
        operation.parameters = {switchParameter()};
        table.push_back(reshaping(operation, holds, [set](Call& call, bool held) {
            set(call.document, call.clip, call.selection.keys, call.has("on") ? call.flag("on") : !held);
        }));
    };
    addSwitch(
        declared("broken", "Broken Handles", "Let each handle move without the other. Switch it off to align them"),
        [](const KeyShape& shape) { return shape.broken; }, setBroken);
    addSwitch(
        declared("weighted", "Weighted Handles",
                 "Let handles be any length. Switched off, they span a third of their segments"),
        [](const KeyShape& shape) { return shape.tangent == Tangent::Free && shape.weighted; }, setWeighted);
}

} // namespace

void declareKeyShapes(OperationTable& table)
{
    declareInterpolations(table);
    declareEasings(table);
    declareTangents(table);
}

} // namespace keyarc
