#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/keys/Posing.h"
#include "core/eval/rig/Character.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"

namespace keyarc {
namespace {

void carry(QWidget& window, Editor& editor)
{
    const auto target = std::make_shared<double>();
    const int steps = editor.history().index();
    runTool(
        window, editor,
        {"Carry Pose",
         "Keys the selection's present pose on another frame. Shift+drag in the timeline does the same.",
         {{"To frame",
           editor.clip().end,
           {.step = 0.2, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true}}},
         [target](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
             *target = values[0];
             carryPose(state.document, context, state.selection.nodes, *target);
             return QString("Frame %1 has the pose of frame %2")
                 .arg(formatNumber(*target), formatNumber(context.frame));
         }});
    if (editor.history().index() != steps) {
        editor.setFrame(*target);
    }
}

LiveTool tweenTool()
{
    return {"Tween",
            "Keys a breakdown between the selection's previous pose, at 0%, and its next, at 100%.",
            {{"Amount",
              50,
              {.step = 0.5,
               .decimals = 0,
               .unit = "%",
               .minimum = -100,
               .maximum = 200,
               .slider = true,
               .typedFractions = true}}},
            [](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
                const FrameRange poses = tween(state.document, context, state.selection.nodes, values[0] / 100);
                return QString("Keyed a breakdown on frame %1, between the poses on %2 and %3")
                    .arg(formatNumber(context.frame), formatNumber(poses.start, 2), formatNumber(poses.end, 2));
            }};
}

/// The node's keyingSet() and, for a target, the settings of its limb, which the inspector shows as its own.
std::vector<Address> keyedWith(const Document& document, const EditContext& context, std::span<const Limb> limbs,
                               NodeId id)
{
    std::vector<Address> addresses = keyingSet(document, context, id);
    for (const Limb& limb : limbs) {
        if (limb.target == id) {
            std::ranges::copy_if(keyingSet(document, context, limb.tip), std::back_inserter(addresses),
                                 [](const Address& address) { return infoOf(address.property).topic == Topic::Ik; });
        }
    }
    return addresses;
}

} // namespace

void addPoseCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    Commands& commands = keys.commands();
    using Keying = void (*)(Document&, const EditContext&, std::span<const Address>);
    const auto onSelection = [&editor](const QString& label, Keying keying) {
        return editor.editing(label, [keying](EditorState& state, const EditContext& context) {
            const std::vector<Limb> limbs = limbsOf(state.document, *state.document.clips[state.clip]);
            for (const NodeId id : state.selection.nodes) {
                std::vector<Address> addresses = keyedWith(state.document, context, limbs, id);
                if (id == state.selection.active() && state.selection.shape >= 0) {
                    addresses = {{id, Property::Weights, state.selection.shape}};
                } else if (id == state.selection.active() && !state.selection.points.empty()) {
                    addresses = pointAddresses(state.document, context, id, state.selection.points);
                }
                keying(state.document, context, addresses);
            }
            if (state.selection.shape < 0 && state.selection.points.empty()) {
                keying(state.document, context,
                       animatedMaterialAddresses(state.document, *state.document.clips[state.clip],
                                                 state.selection.nodes));
            }
        });
    };
    const auto hasNodes = [&editor] { return !editor.selection().nodes.empty(); };
    commands.add({.id = "key.set",
                  .label = "Set Key",
                  .menu = "Key",
                  .keys = {"S"},
                  .blender = {{"I"}},
                  .help = "Key the selection's transform, and whatever else is animated on it or in its materials",
                  .run = onSelection("Set key", setKeys),
                  .enabled = hasNodes});
    commands.add({.id = "key.remove",
                  .label = "Remove Key",
                  .menu = "Key",
                  .keys = {"Alt+S"},
                  .blender = {{"Alt+I"}},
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
    commands.add({.id = "pose.tween",
                  .label = "Tween…",
                  .menu = "Key",
                  .group = 1,
                  .keys = {"Shift+E"},
                  .help = "Key a breakdown between the poses on either side",
                  .run = [&] { runTool(commands.window(), editor, tweenTool()); },
                  .enabled = hasNodes});
    commands.add({.id = "pose.carry",
                  .label = "Carry Pose to Frame…",
                  .menu = "Key",
                  .group = 1,
                  .keys = {"Shift+C"},
                  .help = "Key this pose on another frame",
                  .run = [&] { carry(commands.window(), editor); },
                  .enabled = hasNodes});
    commands.add({.id = "pose.copy",
                  .label = "Copy Pose",
                  .menu = "Edit",
                  .group = 1,
                  .keys = {"Ctrl+Shift+C", "Ctrl+C"},
                  .run =
                      [&] {
                          keys.clipboard() = copyPose(editor.document(), editor.context(), editor.selection().nodes);
                          const auto& nodes = editor.selection().nodes;
                          const bool part = editor.document().node(nodes.back()).type == NodeType::Joint
                              && characterOf(editor.document(), editor.clip(), nodes).size() > nodes.size();
                          emit editor.announced(
                              QString("Copied the pose of %1. %2")
                                  .arg(nodes.size() == 1 ? "“" + editor.document().node(nodes.back()).name + "”"
                                                         : QString("%1 nodes").arg(nodes.size()),
                                       part ? "For all of the character, choose Edit ▸ Select Whole Character first"
                                            : "Paste keys it at the playhead"));
                      },
                  .enabled = hasNodes});
}

} // namespace keyarc
