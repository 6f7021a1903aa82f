#include "widgets/timeline/KeyCommands.h"

#include "core/curve/Shaping.h"

namespace keyarc {
namespace {

void addShapeCommands(Commands& commands, Editor& editor)
{
    const auto add = [&](Command command, const std::function<void(EditorState&)>& change,
                         const std::function<bool(const KeyShape&)>& holds) {
        command.group = 3;
        command.run = [&editor, change, label = command.label] {
            editor.edit(label, [&](EditorState& state, const EditContext&) { change(state); });
        };
        command.enabled = [&editor] { return !editor.selection().keys.isEmpty(); };
        command.checked = [&editor, holds] {
            return selectedShape(editor) != nullptr && holds(*selectedShape(editor));
        };
        commands.add(command);
    };
    const auto addInterpolation = [&](Interpolation mode, const QString& id, const QString& label,
                                      const QString& help) {
        add(
            {.id = id, .label = label, .menu = "Key/Interpolation", .help = help},
            [mode](EditorState& state) { setInterpolation(state.document, state.clip, state.selection.keys, mode); },
            [mode](const KeyShape& shape) {
                return shape.interpolation == mode || (isCurved(mode) && isCurved(shape.interpolation));
            });
    };
    addInterpolation(Interpolation::Spline, "interpolation.spline", "Spline", "Curve smoothly to the next key");
    addInterpolation(Interpolation::Linear, "interpolation.linear", "Linear",
                     "Move to the next key at a constant rate");
    addInterpolation(Interpolation::Step, "interpolation.step", "Step", "Hold until the next key");

    const auto addTangent = [&](Tangent tangent, const QString& id, const QString& label, const QString& help) {
        add(
            {.id = id, .label = label, .menu = "Key/Tangent", .help = help},
            [tangent](EditorState& state) { setTangent(state.document, state.clip, state.selection.keys, tangent); },
            [tangent](const KeyShape& shape) { return shape.tangent == tangent; });
    };
    addTangent(Tangent::Auto, "tangent.auto", "Auto Tangent", "Smooth, and never overshoots");
    addTangent(Tangent::CatmullRom, "tangent.catmullRom", "Catmull-Rom Tangent",
               "Flows through the key, and may overshoot");
    addTangent(Tangent::Tcb, "tangent.tcb", "TCB Tangent", "Shaped by tension, continuity and bias");
    addTangent(Tangent::Free, "tangent.free", "Free Handles",
               "Keep the shape, with handles that stay where they are put");
    add(
        {.id = "tangent.broken",
         .label = "Broken Handles",
         .menu = "Key/Tangent",
         .help = "Let each handle move without the other"},
        [&editor](EditorState& state) {
            const bool broken = !selectedShape(editor)->broken;
            changeKeys(state.document, state.clip, state.selection.keys,
                       [&](const ChannelId&, const Curve& curve, int index) {
                           Key key = freedKey(curve, index);
                           key.shape.broken = broken;
                           if (!broken && key.shape.out.frames > 0) {
                               key.shape.in = key.shape.out.scaled(key.shape.in.frames / key.shape.out.frames);
                           }
                           return key;
                       });
        },
        [](const KeyShape& shape) { return shape.broken; });
}

void addExtrapolationCommands(Commands& commands, Editor& editor, const Channels& channels)
{
    const auto targets = [&editor, &channels] {
        const QList<ChannelId> keyed = editor.selection().keys.keys();
        return keyed.isEmpty() ? channels.shownChannels() : std::vector(keyed.begin(), keyed.end());
    };
    const QStringList labels{"Constant", "Linear", "Cycle", "Cycle with Offset", "Oscillate"};
    for (const Side side : {Side::In, Side::Out}) {
        for (int index = 0; index < labels.size(); ++index) {
            const auto mode = static_cast<Extrapolation>(index);
            commands.add({.id = (side == Side::In ? "before." : "after.") + labels[index].toLower().remove(' '),
                          .label = labels[index],
                          .menu = side == Side::In ? "Key/Before First Key" : "Key/After Last Key",
                          .group = 3,
                          .run =
                              [=, &editor] {
                                  editor.edit("Set extrapolation", [&](EditorState& state, const EditContext&) {
                                      setExtrapolation(state.document, state.clip, targets(), side, mode);
                                  });
                              },
                          .enabled = [&channels] { return !channels.shown().empty(); },
                          .checked =
                              [=, &editor] {
                                  const std::vector<ChannelId> ids = targets();
                                  const Channel* first = ids.empty() ? nullptr : editor.clip().channel(ids.front());
                                  return first && (side == Side::In ? first->curve.before : first->curve.after) == mode;
                              }});
        }
    }
}

} // namespace

const KeyShape* selectedShape(const Editor& editor)
{
    const KeySelection& selection = editor.selection().keys;
    if (selection.isEmpty()) {
        return nullptr;
    }
    const KeyList& keys = editor.clip().channels.at(selection.firstKey()).curve.keys;
    return &keys.shape(keys.countUpTo(selection.first().front()) - 1);
}

void addKeyingCommands(Commands& commands, Editor& editor)
{
    using Keying = void (*)(Document&, const EditContext&, std::span<const Address>);
    const auto onSelection = [&editor](const QString& label, Keying keying) {
        return [&editor, label, keying] {
            editor.edit(label, [&](EditorState& state, const EditContext& context) {
                for (const NodeId id : state.selection.nodes) {
                    keying(state.document, context, keyingSet(state.document, context, id));
                }
            });
        };
    };
    const auto hasNodes = [&editor] { return !editor.selection().nodes.empty(); };
    commands.add({.id = "key.set",
                  .label = "Set Key",
                  .menu = "Key",
                  .keys = {"S"},
                  .help = "Key the selection's transform, and whatever else is animated on it",
                  .run = onSelection("Set key", setKeys),
                  .enabled = hasNodes});
    commands.add({.id = "key.remove",
                  .label = "Remove Key",
                  .menu = "Key",
                  .keys = {"Alt+S"},
                  .help = "Remove the selection's keys on this frame",
                  .run = onSelection("Remove key", removeKeys),
                  .enabled = hasNodes});
    commands.add({.id = "key.clear",
                  .label = "Remove Animation",
                  .menu = "Key",
                  .help = "Remove all of the selection's keys in this clip, keeping this pose",
                  .run = onSelection("Remove animation", removeAnimation),
                  .enabled = hasNodes});
    commands.add({.id = "key.auto",
                  .label = "Auto-key",
                  .menu = "Key",
                  .keys = {"Shift+K"},
                  .help = "Key whatever you change",
                  .run = [&editor] { editor.setAutoKey(!editor.autoKey()); },
                  .checked = [&editor] { return editor.autoKey(); }});
}

void addKeyCommands(Commands& commands, Editor& editor, const Channels& channels)
{
    const auto hasCurves = [&channels] { return !channels.shown().empty(); };
    commands.add({.id = "keys.selectAll",
                  .label = "Select All Keys",
                  .menu = "Key",
                  .group = 1,
                  .keys = {"Ctrl+A"},
                  .run =
                      [&] {
                          KeySelection all;
                          for (const ChannelId& id : channels.shownChannels()) {
                              const std::vector<double> frames = editor.clip().channels.at(id).curve.keys.frames();
                              all[id] = {frames.begin(), frames.end()};
                          }
                          editor.selectKeys(all);
                      },
                  .enabled = hasCurves,
                  .scope = "keys"});
    commands.add({.id = "keys.insert",
                  .label = "Insert Key on Curves",
                  .menu = "Key",
                  .group = 1,
                  .keys = {"I"},
                  .help = "Add a key to the shown curves at the playhead, without changing their shape",
                  .run =
                      [&] {
                          editor.edit("Insert keys", [&](EditorState& state, const EditContext& context) {
                              state.selection.keys =
                                  insertKeys(state.document, state.clip, channels.shownChannels(), context.frame);
                          });
                      },
                  .enabled = hasCurves,
                  .scope = "keys"});
    commands.add({.id = "keys.delete",
                  .label = "Delete Selected Keys",
                  .menu = "Key",
                  .group = 1,
                  .keys = {"Del", "Backspace"},
                  .run =
                      [&] {
                          editor.edit("Delete keys", [](EditorState& state, const EditContext&) {
                              deleteKeys(state.document, state.clip, state.selection.keys);
                          });
                      },
                  .enabled = [&editor] { return !editor.selection().keys.isEmpty(); },
                  .scope = "keys"});
    addShapeCommands(commands, editor);
    addExtrapolationCommands(commands, editor, channels);
}

} // namespace keyarc
