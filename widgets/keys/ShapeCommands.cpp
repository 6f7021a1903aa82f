#include "core/edit/keys/KeyShapes.h"
#include "core/edit/rig/Matching.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"
#include "widgets/keys/KeyFields.h"

#include <QMenu>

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

} // namespace

void addShapeCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    using Holds = std::function<bool(const KeyShape&)>;
    // `change` is also told whether the first selected key has the shape already.
    const auto add = [&](Command command, const Holds& holds,
                         const std::function<void(Document&, int, KeySelection&, bool)>& change) {
        command.group = 3;
        command.scope = "keys";
        command.enabled = command.enabled ? command.enabled : keys.hasKeys();
        command.checked = [&editor, holds] {
            const auto shape = selectedShape(editor);
            return shape && holds(*shape);
        };
        command.run = editor.editing(
            command.label, [&keys, change, checked = command.checked](EditorState& state, const EditContext&) {
                state.selection.keys = keys.targetKeys();
                const Document before = state.document;
                change(state.document, state.clip, state.selection.keys, checked());
                rematchSwitches(state.document, state.clip, before);
            });
        command.run = [&editor, edit = command.run] {
            const bool blocked = editor.isStepping() && hasSteps(editor.clip());
            edit();
            if (blocked && !hasSteps(editor.clip())) {
                editor.setStepping(false);
                emit editor.announced("No stepped key is left, so Step New Keys is off");
            }
        };
        keys.commands().add(command);
    };

    const auto addInterpolation = [&](Interpolation mode, const QString& id, const QString& label,
                                      const QString& help) {
        add(
            {.id = id,
             .label = label,
             .menu = "Key/Interpolation",
             .help = help + ". With no key selected, all that are shown",
             .enabled = keys.hasTargets()},
            [mode](const KeyShape& shape) {
                return shape.interpolation == mode || (isCurved(mode) && isCurved(shape.interpolation));
            },
            [mode](Document& document, int clip, KeySelection& selection, bool) {
                setInterpolation(document, clip, selection, mode);
            });
    };
    addInterpolation(Interpolation::Spline, "interpolation.spline", "Spline", "Curve smoothly to the next key");
    addInterpolation(Interpolation::Linear, "interpolation.linear", "Linear",
                     "Move to the next key at a constant rate");
    addInterpolation(Interpolation::Step, "interpolation.step", "Step", "Hold until the next key");

    const QStringList shapes{"Sine", "Cubic", "Back", "Elastic", "Bounce"};
    const std::array<std::pair<QString, QString>, 3> ends{
        {{"In", "Ease away from the key, and arrive at speed"},
         {"Out", "Leave the key at speed, and ease to rest on the next"},
         {"In and Out", "Ease away from the key, and to rest on the next"}}};
    for (int shape = 0; shape < shapes.size(); ++shape) {
        for (int end = 0; const auto& [name, help] : ends) {
            const Easing easing{static_cast<EaseShape>(shape), static_cast<EaseEnds>(end++)};
            const QString label = shapes[shape] + ' ' + name;
            add(
                {.id = "ease." + label.toLower().remove(' '),
                 .label = label,
                 .menu = "Key/Easing",
                 .help = help
                     + (easing.shape == EaseShape::Bounce
                            ? ", in small hops. For a ball on the floor, use Contact Tangent"
                            : "")
                     + ". With no key selected, all that are shown",
                 .enabled = keys.hasTargets()},
                [easing](const KeyShape& key) {
                    return key.interpolation == Interpolation::Ease && key.easing.shape == easing.shape
                        && key.easing.ends == easing.ends;
                },
                [easing](Document& document, int clip, KeySelection& selection, bool) {
                    setEasing(document, clip, selection, easing.shape, easing.ends);
                });
        }
    }

    const auto addPopup = [&](const QString& label, const QString& path, const QString& key) {
        keys.commands().add({.id = "popup." + label.toLower(),
                             .label = label + " Menu",
                             .blender = {{key}},
                             .run =
                                 [&commands = keys.commands(), path] {
                                     QMenu menu;
                                     commands.fill(menu, path);
                                     menu.exec(QCursor::pos());
                                 },
                             .scope = "keys"});
    };
    addPopup("Interpolation", "Key/Interpolation", "T");
    addPopup("Easing", "Key/Easing", "Ctrl+E");
    addPopup("Tangent", "Key/Tangent", "V");

    const auto addTangent = [&](Tangent tangent, const QString& id, const QString& label, const QString& help) {
        add(
            {.id = id, .label = label, .menu = "Key/Tangent", .help = help},
            [tangent](const KeyShape& shape) { return shape.tangent == tangent; },
            [tangent](Document& document, int clip, KeySelection& selection, bool) {
                setTangent(document, clip, selection, tangent);
            });
    };
    addTangent(Tangent::Auto, "tangent.auto", "Auto Tangent", "Smooth, and never overshoots");
    addTangent(Tangent::CatmullRom, "tangent.catmullRom", "Catmull-Rom Tangent",
               "Flows through the key, and may overshoot");
    addTangent(Tangent::Tcb, "tangent.tcb", "TCB Tangent", "Shaped by tension, continuity and bias");
    addTangent(Tangent::Flat, "tangent.flat", "Flat Tangent", "Comes to rest on the key");
    addTangent(Tangent::Linear, "tangent.linear", "Linear Tangent", "Each handle points at the neighbouring key");
    addTangent(Tangent::Contact, "tangent.contact", "Contact Tangent (Bounce)",
               "Bounce off the key: the fall and the rise stay true parabolas");
    addTangent(Tangent::Free, "tangent.free", "Free Handles",
               "Keep the shape, with handles that stay where they are put");
    add(
        {.id = "tangent.broken",
         .label = "Broken Handles",
         .menu = "Key/Tangent",
         .help = "Let each handle move without the other. Switch it off to align them"},
        [](const KeyShape& shape) { return shape.broken; },
        [](Document& document, int clip, KeySelection& selection, bool broken) {
            setBroken(document, clip, selection, !broken);
        });
    add(
        {.id = "tangent.weighted",
         .label = "Weighted Handles",
         .menu = "Key/Tangent",
         .help = "Let handles be any length. Switched off, they span a third of their segments"},
        [](const KeyShape& shape) { return shape.tangent == Tangent::Free && shape.weighted; },
        [](Document& document, int clip, KeySelection& selection, bool weighted) {
            setWeighted(document, clip, selection, !weighted);
        });
}

} // namespace keyarc
