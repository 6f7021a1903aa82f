#include "core/edit/nodes/Apart.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// Calls `link` on each selected node but the last, which is their target, and leaves those selected. Returns the
/// target's name in quotes.
QString linkToLast(Call& call, const std::function<void(Document& part, NodeId node, NodeId target)>& link)
{
    const NodeId target = takeTarget(call.selection);
    editApart(call.document, call.selection.nodes, [&](Document& part, NodeId node) { link(part, node, target); },
              {&target, 1});
    return "“" + call.document.node(target).name + "”";
}

std::function<void(Call&)> following(const QString& verb,
                                     void (*constrain)(Document&, int, const Pose&, NodeId, NodeId, bool))
{
    return [=](Call& call) {
        call.report = verb + linkToLast(call, [&](Document& part, NodeId node, NodeId target) {
                          constrain(part, call.clip, call.editor.pose(), node, target, call.flag("keep_offset"));
                      });
    };
}

/// Among +X, +Y, +Z, -X, -Y and -Z: a camera's or a light's own, or else the one that faces the target best.
int likelyAimAxis(const SceneEditor& editor)
{
    const NodePose& node = editor.pose().of(editor.selection().nodes.front());
    if (infoOf(node.node->type).equipment) {
        return 5;
    }
    const Vec3 sight =
        node.world.linear().transpose() * (editor.pose().of(editor.selection().active()).origin() - node.origin());
    int axis = 0;
    sight.cwiseAbs().maxCoeff(&axis);
    return axis + (sight[axis] < 0 ? 3 : 0);
}

} // namespace

void declareConstraints(OperationTable& table)
{
    const auto add = [&](Operation operation) {
        operation.menu = "Rig/Constrain";
        operation.group += 5;
        operation.resting = false;
        table.push_back(operation);
    };
    const Need constrained =
        need::anyNode("The selection has no constraints", [](const SceneEditor& editor, const Node& node) {
            return hasConstraints(editor.document(), editor.clipIndex(), node.id);
        });
    const Parameter keeps = parameter::flag("keep_offset", "Keep the present offset", true);
    add({.id = "constrain.aim",
         .label = "Aim Constraint…",
         .summary = "Face the last selected node, with a weight and a limit",
         .synonyms = "look at track to",
         .help = "The selection turns from its keyed pose to face the last selected node. The inspector has the weight "
                 "and the up vector.",
         .parameters = {parameter::choice("axis", "Aim axis", {}, {"+x", "+y", "+z", "-x", "-y", "-z", "current"},
                                          {"+X", "+Y", "+Z", "−X", "−Y", "−Z", "As it stands now"}),
                        parameter::number("limit", "Limit", 180,
                                          {.step = 0.5, .decimals = 0, .unit = "°", .minimum = 0, .maximum = 180})},
         .needs = need::target(),
         .propose = [](const Query& query,
                       Form& form) { form["axis"].value = form["axis"].choices[likelyAimAxis(query.editor)]; },
         .run =
             [](Call& call) {
                 const int choice = call.choice("axis");
                 const auto axis =
                     choice < 6 ? std::optional<Vec3>((choice < 3 ? 1 : -1) * Vec3::Unit(choice % 3)) : std::nullopt;
                 call.report =
                     "Aims at " + linkToLast(call, [&](Document& part, NodeId node, NodeId target) {
                         addAim(part, call.clip, call.editor.pose(), node, target, axis);
                         storeForClip(part, call.clip, {node, Property::AimLimit}, scalarValue(call.number("limit")));
                     });
             }});
    add({.id = "constrain.position",
         .label = "Position Constraint…",
         .summary = "Move with the last selected node",
         .synonyms = "point copy location",
         .help = "The selection moves with the last selected node. The inspector has the weight.",
         .parameters = {keeps},
         .needs = need::target(),
         .run = following("Moves with ", addPositionConstraint)});
    add({.id = "constrain.rotation",
         .label = "Orientation Constraint…",
         .summary = "Turn with the last selected node",
         .synonyms = "orient copy rotation",
         .help = "The selection turns with the last selected node. The inspector has the weight.",
         .parameters = {keeps},
         .needs = need::target(),
         .run = following("Turns with ", addRotationConstraint)});
    add({.id = "constrain.parent",
         .label = "Parent Constraint from Here",
         .summary = "From this frame on, the last selected node carries the others, with no jump",
         .group = 1,
         .keys = {"Ctrl+Alt+P"},
         .synonyms = "space switch child of change parent pick up",
         .step = "Change parent",
         .needs = need::target(),
         .run = [](Call& call) {
             const QString parent = linkToLast(call, [&](Document& part, NodeId node, NodeId target) {
                 changeParent(part, call.context, node, target);
             });
             call.report = QString("%1 is the parent from frame %2").arg(parent, formatNumber(call.context.frame));
         }});
    add({.id = "constrain.release",
         .label = "Let Go from Here",
         .summary = "From this frame on, it follows its own parent again, with no jump",
         .group = 1,
         .synonyms = "space switch parent constraint release drop",
         .step = "Let go",
         .needs = constrained,
         .run = [](Call& call) {
             editApart(call.document, call.selection.nodes,
                       [&](Document& part, NodeId node) { changeParent(part, call.context, node, noNode); });
         }});
    add({.id = "constrain.remove",
         .label = "Remove Constraints",
         .summary = "Remove the selection's constraints in this clip",
         .group = 2,
         .needs = constrained,
         .run = [](Call& call) {
             std::ranges::for_each(call.selection.nodes,
                                   [&](NodeId node) { removeConstraints(call.document, call.clip, node); });
         }});
}

} // namespace keyarc
