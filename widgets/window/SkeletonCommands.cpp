#include "core/base/Error.h"
#include "core/edit/rig/Binding.h"
#include "core/edit/rig/RestPose.h"
#include "core/edit/rig/Skeleton.h"
#include "core/eval/rig/Character.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/editor/Jobs.h"
#include "widgets/panels/PairsDialog.h"
#include "widgets/viewport/tools/RigDrags.h"
#include "widgets/window/RigCommands.h"

namespace keyarc {
namespace {

std::vector<NodeId> jointsAmong(const Document& document, std::vector<NodeId> nodes)
{
    std::erase_if(nodes, [&](NodeId id) { return document.node(id).type != NodeType::Joint; });
    return nodes;
}

/// Several selected joints; or one with those below it; or else the scene's only skeleton.
std::vector<NodeId> jointsToBind(const Editor& editor)
{
    const Document& document = editor.document();
    const std::vector<NodeId> chosen = jointsAmong(document, editor.selection().nodes);
    return chosen.size() > 1
        ? chosen
        : jointsAmong(document, chosen.empty() ? characterOf(document, editor.clip(), {}) : document.branches(chosen));
}

void bind(QWidget& window, Editor& editor)
{
    std::vector<NodeId> meshes = editor.selection().nodes;
    std::erase_if(meshes, [&](NodeId id) { return !editor.document().node(id).geometry(); });
    const std::vector<NodeId> joints = jointsToBind(editor);
    try {
        const auto bound = computeInJob(
            &window, "Working out the weights",
            [=, start = editor.document(), pose = editor.pose()](Progress& progress) {
                Document document = start;
                std::ranges::for_each(meshes, [&](NodeId mesh) { bindSkin(document, pose, mesh, joints, progress); });
                return document;
            });
        if (bound) {
            editor.edit("Bind", [&](EditorState& state, const EditContext&) { state.document = *bound; });
            editor.setResting(false);
            emit editor.announced(QString("Bound to %1 joint%2").arg(joints.size()).arg(joints.size() == 1 ? "" : "s"));
        }
    } catch (const Error& error) {
        emit editor.warned(error.message());
    }
}

LiveTool mirrorTool(const Editor& editor)
{
    // The branch most likely lies to one side of the skeleton's root.
    const Pose& pose = editor.pose();
    const NodeId active = editor.selection().active();
    const Vec3 side =
        pose.of(active).origin() - pose.of(characterRoot(editor.document(), editor.clip(), active)).origin();
    return {
        "Mirror Joints",
        "Copies the selected branches to the other side of their skeleton, with their limits and shapes.",
        {{.label = "Along", .value = std::abs(side.z()) > std::abs(side.x()) ? 2.0 : 0.0, .choices = {"X", "Y", "Z"}}},
        [](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
            const auto before = state.document.nodes.size();
            state.selection = {
                mirrorBranches(state.document, state.clip, state.selection.nodes, static_cast<int>(values[0]))};
            const auto count = state.document.nodes.size() - before;
            return QString("Mirrored %1 node%2").arg(count).arg(count == 1 ? "" : "s");
        }};
}

void addLimitCommands(Commands& commands, Editor& editor)
{
    const auto add = [&](Command command, const std::function<void(Document&, NodeId)>& change) {
        command.menu = "Rig/Joint Limits";
        command.group = 1;
        command.enabled = [&editor] { return !editor.selection().nodes.empty(); };
        command.run = [&editor, change, label = command.label] {
            editor.setResting(false);
            editor.edit(label, [&](EditorState& state, const EditContext&) {
                std::ranges::for_each(state.selection.nodes, [&](NodeId id) { change(state.document, id); });
            });
        };
        commands.add(command);
    };
    add({.id = "limits.add",
         .label = "Add Limits",
         .help = "Bound the angles that IK may give the joint. Drag the ends of each fan"},
        [](Document& document, NodeId id) { addLimits(document, id, false); });
    add({.id = "limits.hinge", .label = "Make Hinge", .help = "Let it bend one way only, as a knee or an elbow does"},
        [](Document& document, NodeId id) { addLimits(document, id, true); });
    add({.id = "limits.remove", .label = "Remove Limits"}, removeLimits);
}

} // namespace

void addSkeletonCommands(Commands& commands, Editor& editor)
{
    const auto hasNodes = [&editor] { return !editor.selection().nodes.empty(); };
    const auto anySelected = [&editor](bool (*passes)(const Node&)) {
        return [&editor, passes] {
            return std::ranges::any_of(editor.selection().nodes,
                                       [&](NodeId id) { return passes(editor.document().node(id)); });
        };
    };
    const auto hasJoints = anySelected([](const Node& node) { return node.type == NodeType::Joint; });
    commands.add({.id = "rest.edit",
                  .label = "Edit Rest Pose",
                  .menu = "Rig",
                  .keys = {"Shift+R"},
                  .help = "Show the skeleton without animation. What you move there moves in every clip",
                  .run = [&editor] { editor.setResting(!editor.isResting()); },
                  .checked = [&editor] { return editor.isResting(); }});
    commands.add({.id = "rig.mirror",
                  .label = "Mirror Joints…",
                  .menu = "Rig",
                  .help = "Copy a limb to the other side",
                  .run =
                      [&] {
                          editor.setResting(true);
                          runTool(commands.window(), editor, mirrorTool(editor));
                      },
                  .enabled = hasNodes});
    commands.add({.id = "rig.pairs",
                  .label = "Left and Right…",
                  .menu = "Rig",
                  .help = "See and correct which nodes exchange their poses in a mirrored paste",
                  .run = [&] { editPairs(commands.window(), editor, editor.selection().active()); },
                  .enabled = hasNodes});
    commands.add({.id = "rest.goTo",
                  .label = "Go to Rest Pose",
                  .menu = "Rig",
                  .keys = {"Alt+0"},
                  .help = "Pose the selection as it is at rest",
                  .run = editor.editing("Go to rest pose",
                                        [](EditorState& state, const EditContext& context) {
                                            goToRest(state.document, context, state.selection.nodes);
                                        }),
                  .enabled = [&editor, hasNodes] { return hasNodes() && !editor.isResting(); }});
    commands.add({.id = "rest.take",
                  .label = "Use This Pose as Rest",
                  .menu = "Rig",
                  .help = "For the selected joints and those below them. No clip changes",
                  .run = editor.editing("Set rest pose",
                                        [](EditorState& state, const EditContext& context) {
                                            takeAsRest(state.document, context,
                                                       jointsAmong(state.document,
                                                                   state.document.branches(state.selection.nodes)));
                                        }),
                  .enabled = [&editor, hasJoints] { return hasJoints() && !editor.isResting(); }});
    commands.add({.id = "skin.bind",
                  .label = "Bind to Skeleton",
                  .menu = "Rig",
                  .group = 1,
                  .help = "Skin the selected meshes, shapes or pictures to the selected joint and those below it, or "
                          "to the only skeleton",
                  .run = [&] { bind(commands.window(), editor); },
                  .enabled = anySelected([](const Node& node) { return node.geometry() != nullptr; })});
    commands.add({.id = "skin.unbind",
                  .label = "Unbind",
                  .menu = "Rig",
                  .group = 1,
                  .run = editor.editing("Unbind",
                                        [](EditorState& state, const EditContext&) {
                                            std::ranges::for_each(state.selection.nodes,
                                                                  [&](NodeId id) { unbindSkin(state.document, id); });
                                        }),
                  .enabled = anySelected([](const Node& node) { return node.skin != nullptr; })});
    addLimitCommands(commands, editor);
    commands.add({.id = "rig.pin",
                  .label = "Pin Joint",
                  .menu = "Rig",
                  .group = 2,
                  .keys = {"Shift+U"},
                  .help = "It stays where it is while the Pull tool drags another joint",
                  .run = [&editor] { togglePins(editor, editor.selection().nodes); },
                  .enabled = hasNodes,
                  .checked = anySelected([](const Node& node) { return node.values.flag(Property::Pinned); })});
}

} // namespace keyarc
