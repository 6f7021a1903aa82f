#include "core/edit/nodes/Apart.h"
#include "core/edit/rig/Binding.h"
#include "core/edit/rig/PairChecks.h"
#include "core/edit/rig/RestPose.h"
#include "core/edit/rig/Skeleton.h"
#include "core/eval/rig/Character.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

std::vector<NodeId> jointsAmong(const Document& document, std::vector<NodeId> nodes)
{
    std::erase_if(nodes, [&](NodeId id) { return document.node(id).type != NodeType::Joint; });
    return nodes;
}

/// Several selected joints; or one with those below it; or else the scene's only skeleton.
std::vector<NodeId> jointsToBind(const SceneEditor& editor)
{
    const Document& document = editor.document();
    const std::vector<NodeId> chosen = jointsAmong(document, editor.selection().nodes);
    return chosen.size() > 1
        ? chosen
        : jointsAmong(document, chosen.empty() ? characterOf(document, editor.clip(), {}) : document.branches(chosen));
}

void bindSelection(Call& call)
{
    const std::vector<NodeId> joints = jointsToBind(call.editor);
    for (const NodeId id : call.selection.nodes) {
        if (call.document.node(id).geometry()) {
            bindSkin(call.document, call.editor.pose(), id, joints, call.progress);
        }
    }
    call.outcome.resting = false;
    call.report = "Bound to " + counted(joints.size(), "joint");
}

} // namespace

void declareSkeleton(OperationTable& table)
{
    table.push_back(
        {.id = "rig.mirror",
         .label = "Mirror Joints…",
         .summary = "Copy a limb to the other side",
         .menu = "Rig",
         .synonyms = "symmetrize",
         .help = "Copies the selected branches to the other side of their skeleton, with their limits and shapes.",
         .parameters = {parameter::choice("axis", "Along", {}, {"x", "y", "z"})},
         .resting = true,
         .needs = need::nodes(),
         .propose =
             [](const Query& query, Form& form) {
                 // The branch most likely lies to one side of the skeleton's root.
                 const SceneEditor& editor = query.editor;
                 const NodeId active = editor.selection().active();
                 const Vec3 side = editor.pose().of(active).origin()
                     - editor.pose().of(characterRoot(editor.document(), editor.clip(), active)).origin();
                 form["axis"].value = std::abs(side.z()) > std::abs(side.x()) ? "z" : "x";
             },
         .run =
             [](Call& call) {
                 call.selection = {mirrorBranches(call.document, call.clip, call.selection.nodes, call.choice("axis"))};
                 call.report =
                     "Mirrored " + counted(call.document.nodes.size() - call.editor.document().nodes.size(), "node");
             }});
    table.push_back({.id = "rig.pairs",
                     .label = "Left and Right…",
                     .summary = "Choose which node exchanges its pose with the active one in a mirrored paste",
                     .menu = "Rig",
                     .step = "Pair left and right",
                     .parameters = {parameter::other(ParameterType::Node, "partner",
                                                     "Itself for the middle; without it, one is found")},
                     .needs = need::nodes(),
                     .run = [](Call& call) {
                         choosePair(call.document, call.selection.active(),
                                    call.has("partner") ? call.node("partner") : noNode);
                     }});
    table.push_back({.id = "rest.goTo",
                     .label = "Go to Rest Pose",
                     .summary = "Pose the selection as it is at rest",
                     .menu = "Rig",
                     .keys = {"Alt+0"},
                     .synonyms = "bind pose reset zero t-pose",
                     .needs = need::anyNode("Select a node, outside the rest pose",
                                            [](const SceneEditor& editor, const Node&) { return !editor.isResting(); }),
                     .run = [](Call& call) { goToRest(call.document, call.context, call.selection.nodes); }});
    table.push_back({.id = "rest.take",
                     .label = "Use This Pose as Rest",
                     .summary = "Make this the rest pose of the selected joints and those below them. No clip changes",
                     .menu = "Rig",
                     .synonyms = "apply bind pose",
                     .step = "Set rest pose",
                     .needs = need::anyNode("Select a joint, outside the rest pose",
                                            [](const SceneEditor& editor, const Node& node) {
                                                return node.type == NodeType::Joint && !editor.isResting();
                                            }),
                     .run = [](Call& call) {
                         takeAsRest(call.document, call.context,
                                    jointsAmong(call.document, call.document.branches(call.selection.nodes)));
                     }});
    table.push_back(
        {.id = "skin.bind",
         .label = "Bind to Skeleton",
         .summary = "Skin the selected meshes, shapes or pictures to the selected joint and those below it, or to the "
                    "only skeleton",
         .menu = "Rig",
         .group = 1,
         .synonyms = "automatic weights armature deform",
         .step = "Bind",
         .needs = need::anyNode("Select a mesh, a shape or a picture",
                                [](const SceneEditor&, const Node& node) { return node.geometry() != nullptr; }),
         .run = bindSelection});
    table.push_back({.id = "skin.unbind",
                     .label = "Unbind",
                     .summary = "Take the selected meshes off their skeleton",
                     .menu = "Rig",
                     .group = 1,
                     .synonyms = "detach skin",
                     .needs = need::anyNode("Select a skinned mesh",
                                            [](const SceneEditor&, const Node& node) { return node.skin != nullptr; }),
                     .run = [](Call& call) {
                         std::ranges::for_each(call.selection.nodes, [&](NodeId id) { unbindSkin(call.document, id); });
                     }});

    const auto addLimiting = [&](const QString& id, const QString& label, const QString& summary,
                                 void (*change)(Document&, NodeId)) {
        table.push_back({.id = id,
                         .label = label,
                         .summary = summary,
                         .menu = "Rig/Joint Limits",
                         .group = 1,
                         .resting = false,
                         .needs = need::nodes(),
                         .run = [change](Call& call) { editApart(call.document, call.selection.nodes, change); }});
    };
    addLimiting("limits.add", "Add Limits", "Bound the angles that IK may give the joint. Drag the ends of each fan",
                [](Document& document, NodeId id) { addLimits(document, id, false); });
    addLimiting("limits.hinge", "Make Hinge", "Let it bend one way only, as a knee or an elbow does",
                [](Document& document, NodeId id) { addLimits(document, id, true); });
    addLimiting("limits.remove", "Remove Limits", "Let IK turn the joint freely", removeLimits);

    table.push_back({.id = "rig.pin",
                     .label = "Pin Joint",
                     .summary = "Keep it where it is while the Pull tool drags another joint",
                     .menu = "Rig",
                     .group = 2,
                     .keys = {"Shift+U"},
                     .parameters = {switchParameter()},
                     .needs = need::nodes(),
                     .checked =
                         [](const Query& query) {
                             const std::vector<NodeId>& nodes = query.editor.selection().nodes;
                             return !nodes.empty() && std::ranges::all_of(nodes, [&](NodeId id) {
                                 return query.editor.document().node(id).values.flag(Property::Pinned);
                             });
                         },
                     .run =
                         [](Call& call) {
                             const Value on = scalarValue(switchesOn(call) ? 1 : 0);
                             std::ranges::for_each(call.selection.nodes, [&](NodeId id) {
                                 setValue(call.document, call.context, {id, Property::Pinned}, on);
                             });
                         }});
}

} // namespace keyarc
