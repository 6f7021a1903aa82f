#include "core/base/Numbers.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/window/RigCommands.h"

namespace keyarc {
namespace {

/// Calls `link` on each selected node but the last, which is their target, and leaves those selected.
template <class Link>
QString linkToLast(EditorState& state, Link link)
{
    const NodeId target = state.selection.active();
    state.selection = {std::vector(state.selection.nodes.begin(), state.selection.nodes.end() - 1)};
    std::ranges::for_each(state.selection.nodes, [&](NodeId node) { link(node, target); });
    return "“" + state.document.node(target).name + "”";
}

/// Among +X, +Y, +Z, -X, -Y and -Z: a camera's or a light's own, or else the one that faces the target best.
int likelyAimAxis(const Editor& editor)
{
    const NodePose& node = editor.pose().of(editor.selection().nodes.front());
    if (node.node->type == NodeType::Camera || node.node->type == NodeType::Light) {
        return 5;
    }
    const Vec3 sight =
        node.world.linear().transpose() * (editor.pose().of(editor.selection().active()).origin() - node.origin());
    int axis = 0;
    sight.cwiseAbs().maxCoeff(&axis);
    return axis + (sight[axis] < 0 ? 3 : 0);
}

LiveTool aimTool(const Editor& editor)
{
    return {"Aim Constraint",
            "The selection turns from its keyed pose to face the last selected node. The inspector has the weight and "
            "the up vector.",
            {{.label = "Aim axis",
              .value = double(likelyAimAxis(editor)),
              .choices = {"+X", "+Y", "+Z", "−X", "−Y", "−Z", "As it stands now"}},
             {"Limit", 180, {.step = 0.5, .decimals = 0, .unit = "°", .minimum = 0, .maximum = 180}}},
            [pose = editor.pose()](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                const auto choice = static_cast<int>(values[0]);
                const auto axis =
                    choice < 6 ? std::optional<Vec3>((choice < 3 ? 1 : -1) * Vec3::Unit(choice % 3)) : std::nullopt;
                return "Aims at " + linkToLast(state, [&](NodeId node, NodeId target) {
                           addAim(state.document, state.clip, pose, node, target, axis);
                           storeForClip(state.document, state.clip, {node, Property::AimLimit}, scalarValue(values[1]));
                       });
            }};
}

LiveTool followTool(const Editor& editor, bool turns)
{
    const QString verb = turns ? "Turns" : "Moves";
    return {turns ? "Orientation Constraint" : "Position Constraint",
            QString("The selection %1 with the last selected node. The inspector has the weight.").arg(verb.toLower()),
            {{.label = "Keep the present offset", .value = 1, .isSwitch = true}},
            [=, pose = editor.pose()](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                return verb + " with " + linkToLast(state, [&](NodeId node, NodeId target) {
                           (turns ? addRotationConstraint : addPositionConstraint)(state.document, state.clip, pose,
                                                                                   node, target, values[0] != 0);
                       });
            }};
}

} // namespace

void addConstraintCommands(Commands& commands, Editor& editor)
{
    const auto add = [&](Command command, bool needsTarget) {
        command.menu = "Rig/Constrain";
        command.group += 5;
        command.run = [&editor, run = command.run] {
            editor.setResting(false);
            run();
        };
        command.enabled = [&editor, needsTarget] {
            const auto& nodes = editor.selection().nodes;
            return needsTarget ? nodes.size() > 1 : std::ranges::any_of(nodes, [&](NodeId id) {
                return hasConstraints(editor.document(), editor.clipIndex(), id);
            });
        };
        commands.add(command);
    };
    add({.id = "constrain.aim",
         .label = "Aim Constraint…",
         .help = "Face the last selected node, with a weight and a limit",
         .run = [&] { runTool(commands.window(), editor, aimTool(editor)); }},
        true);
    add({.id = "constrain.position",
         .label = "Position Constraint…",
         .help = "Move with the last selected node",
         .run = [&] { runTool(commands.window(), editor, followTool(editor, false)); }},
        true);
    add({.id = "constrain.rotation",
         .label = "Orientation Constraint…",
         .help = "Turn with the last selected node",
         .run = [&] { runTool(commands.window(), editor, followTool(editor, true)); }},
        true);
    add({.id = "constrain.hold",
         .label = "Change Parent from Here",
         .group = 1,
         .keys = {"Ctrl+Alt+P"},
         .help = "From this frame on, the last selected node carries the others, with no jump",
         .run =
             editor.editing("Change parent",
                            [&editor](EditorState& state, const EditContext& context) {
                                const QString holder = linkToLast(state, [&](NodeId node, NodeId target) {
                                    changeParent(state.document, context, node, target);
                                });
                                emit editor.announced(
                                    QString("%1 is the parent from frame %2").arg(holder, formatNumber(context.frame)));
                            })},
        true);
    add({.id = "constrain.release",
         .label = "Let Go from Here",
         .group = 1,
         .help = "From this frame on, it follows its own parent again, with no jump",
         .run = editor.editing("Let go",
                               [](EditorState& state, const EditContext& context) {
                                   std::ranges::for_each(state.selection.nodes, [&](NodeId node) {
                                       changeParent(state.document, context, node, noNode);
                                   });
                               })},
        false);
    add({.id = "constrain.remove",
         .label = "Remove Constraints",
         .group = 2,
         .run = editor.editing("Remove constraints",
                               [](EditorState& state, const EditContext&) {
                                   std::ranges::for_each(state.selection.nodes, [&](NodeId node) {
                                       removeConstraints(state.document, state.clip, node);
                                   });
                               })},
        false);
}

} // namespace keyarc
