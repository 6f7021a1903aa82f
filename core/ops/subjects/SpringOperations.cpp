#include "core/edit/physics/SpringEdits.h"
#include "core/eval/physics/SpringSet.h"
#include "core/eval/rig/Character.h"
#include "core/ops/subjects/PhysicsSubjects.h"
#include "core/physics/Masses.h"
#include "core/sequence/StripSource.h"

#include <ranges>

namespace keyarc {
namespace {

/// The body that a chain hangs from, or noNode if the chain is all there is.
NodeId bodyBehind(const Document& document, const Clip& clip, NodeId chain)
{
    const NodeId parent = document.node(chain).parent;
    return parent == noNode ? noNode : characterRoot(document, clip, parent);
}

void proposeChain(const Query& query, Form& form)
{
    const Document& document = query.editor.document();
    const std::map<NodeId, double> joints = chainJointsOf(document, query.editor.selection().nodes);
    if (joints.empty()) {
        throw Error("The selection has no bone for a spring to turn. Select the first joint of a chain");
    }
    const auto [top, tip] = std::ranges::minmax_element(joints, {}, [](const auto& entry) { return entry.second; });
    const PropertyValues& first = document.node(top->first).values;
    const PropertyValues& last = document.node(tip->first).values;
    const auto had = [&](const PropertyValues& values, Property property, double usual) {
        return first.flag(Property::Spring) ? values.number(property) : usual;
    };
    using enum Property;
    form["frequency"].value = had(first, SpringFrequency, 3);
    form["tip_frequency"].value = had(last, SpringFrequency, 2);
    form["damping"].value = had(first, SpringDamping, 0.8);
    form["tip_damping"].value = had(last, SpringDamping, 0.65);
    form["gravity"].value = had(first, SpringGravity, 0.5);
    form["drag"].value = had(first, SpringDrag, 2);
    form["angle"].value = had(first, SpringAngle, 70);
    form["collide"].value = had(first, SpringCollides, 1) != 0;
}

void springSelection(Call& call)
{
    const std::map<NodeId, double> joints = chainJointsOf(call.document, call.selection.nodes);
    addSprings(call.document, joints,
               {{call.number("frequency"), call.number("tip_frequency")},
                {call.number("damping"), call.number("tip_damping")},
                call.number("gravity"),
                call.number("drag"),
                call.number("angle"),
                call.flag("collide")});
    call.report = QString("Springs on %1, in every clip").arg(counted(joints.size(), "joint"));
    const auto hasCollider = [&](NodeId id) { return call.document.node(id).values.flag(Property::ColliderRadius); };
    if (const NodeId body = bodyBehind(call.document, call.currentClip(), call.selection.active()); call.flag("collide")
        && body != noNode && std::ranges::none_of(call.document.branches({&body, 1}), hasCollider)) {
        call.report += ", and " + counted(fitColliders(call.document, body), "collider") + " on the body";
    }
    if (!call.currentClip().cycle && playsAsLoop(call.document, call.clip)) {
        call.report += ". For them to loop in this clip, make it a cycle in Time ▸ Clip";
    }
    if (call.number("gravity") > 0) {
        call.report += suitGravity(call.document, selectedBody(call.state));
    }
}

/// A menu entry that resets a topic on the selection and all below it.
Operation removing(const QString& id, const QString& label, const QString& summary, Property sign)
{
    const auto having = [sign](const SceneEditor& editor) {
        std::vector<NodeId> nodes = editor.document().branches(editor.selection().nodes);
        std::erase_if(nodes, [&](NodeId at) {
            const Node& node = editor.document().node(at);
            return hasControlGrid(node.type) || !(node.values.flag(sign) || editor.clip().animates({at, sign}))
                || !editor.document().isEditable(at);
        });
        return nodes;
    };
    return {.id = id,
            .label = label,
            .summary = summary,
            .menu = "Physics",
            .group = 3,
            .needs = {"The selection has none. Select a joint that has it",
                      [=](const Query& query) { return !having(query.editor).empty(); }},
            .run = [=](Call& call) { resetTopic(call.document, having(call.editor), infoOf(sign).topic); }};
}

} // namespace

void declareSprings(OperationTable& table)
{
    const auto like = [](const QString& name, const QString& label, Property property) {
        const PropertyInfo& info = infoOf(property);
        return parameter::number(
            name, label, {},
            {.step = info.step, .decimals = 2, .unit = info.unit, .minimum = info.minimum, .maximum = info.maximum});
    };
    table.push_back({.id = "spring.add",
                     .label = "Springs on Joints…",
                     .summary = "Let a tail, hair, an ear or a cape swing after the keyed motion",
                     .menu = "Physics",
                     .group = 3,
                     .synonyms = "spring bones dynamic jiggle overlap follow through wiggle chain",
                     .help = "For the selected joints and all below them. Frequency and damping fall off from the top "
                             "of each chain to its tip. Choose this again to change them.",
                     .parameters = {like("frequency", "Frequency", Property::SpringFrequency),
                                    like("tip_frequency", "…at the tip", Property::SpringFrequency),
                                    like("damping", "Damping", Property::SpringDamping),
                                    like("tip_damping", "…at the tip", Property::SpringDamping),
                                    like("gravity", "Gravity", Property::SpringGravity),
                                    like("drag", "Air drag", Property::SpringDrag),
                                    like("angle", "Most angle", Property::SpringAngle),
                                    parameter::flag("collide", "Collide with the floor and the body", {})},
                     .resting = false,
                     .needs = need::nodes(),
                     .propose = proposeChain,
                     .run = springSelection});
    table.push_back(removing("spring.remove", "Remove Springs",
                             "Take the springs off the selected joints and all below them", Property::Spring));
    table.push_back(
        {.id = "collider.fit",
         .label = "Fit Colliders",
         .summary = "Fit capsules to the body or the object, for sprung bones to stay out of",
         .menu = "Physics",
         .group = 3,
         .synonyms = "capsule collision",
         .needs = need::body(),
         .run = [](Call& call) {
             const int count = fitColliders(call.document, selectedBody(call.state));
             if (count == 0) {
                 throw Error("The selection has no mesh to fit a capsule to. Select a mesh, or a joint that moves one");
             }
             call.report = "Fitted " + counted(count, "collider");
         }});
    table.push_back(removing("collider.remove", "Remove Colliders",
                             "Take the colliders off the selection and all below it", Property::ColliderRadius));
}

} // namespace keyarc
