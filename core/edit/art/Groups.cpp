#include "core/edit/art/Groups.h"

#include "core/base/Error.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/eval/art/ArtLayers.h"
#include "core/eval/rig/Character.h"
#include "core/view/Navigation.h"

#include <QRegularExpression>

namespace keyarc {

NodeId groupNodes(Document& document, const Pose& pose, std::span<const NodeId> nodes, NodeType type)
{
    const std::vector<NodeId> members = topmost(document, nodes);
    NodeId parent = document.node(members.back()).parent;
    while (parent != noNode
           && !std::ranges::all_of(members, [&](NodeId id) { return document.isWithin(id, parent); })) {
        parent = document.node(parent).parent;
    }
    reparent(document, pose, members, parent);
    const Box3 box = framingBox(pose, members);
    const Affine above = parent == noNode ? Affine::Identity() : pose.of(parent).world;
    const Vec3 centre = box.isEmpty() ? Vec3::Zero() : Vec3(above.inverse() * box.center());
    const NodeId group = addNode(document, type, infoOf(type).label, parent);
    document.editNode(group).values.setVector(Property::Position, centre);
    for (const NodeId id : members) {
        Node& member = document.editNode(id);
        member.parent = group;
        // Its keys are shifted where that is all it takes, so that its position counts from the group.
        if (member.values.flag(Property::RoutePath)) {
            continue;
        }
        if (member.type == NodeType::Joint || !member.values.rest().matrix().isIdentity(0)) {
            transformRest(document, id, Affine(Eigen::Translation3d(-centre)));
        } else {
            std::ranges::for_each(std::array{0, 1, 2}, [&](int axis) {
                shiftEverywhere(document, {id, Property::Position, axis}, -centre[axis]);
            });
        }
    }
    if (const Node* slot = document.find(parent);
        slot && std::ranges::count(members, slot->values.choice<NodeId>(Property::SlotDrawing)) > 0) {
        document.editNode(parent).values.setNumber(Property::SlotDrawing, group);
    }
    type == NodeType::Slot ? makeSlot(document, group) : void();
    return group;
}

std::vector<NodeId> ungroup(Document& document, const Pose& pose, NodeId group)
{
    const NodePose& node = pose.of(group);
    if (std::ranges::any_of(document.clips, [&](const Shared<Clip>& clip) { return clip->animates(group); })
        || hasEffects(node)) {
        throw Error(QString("“%1” has keys, an opacity, a blend mode or a matte, which would be lost. Drag its "
                            "children out in the outliner instead")
                        .arg(node.node->name));
    }
    std::vector<NodeId> children = drawingsOf(document, group);
    reparent(document, pose, children, node.node->parent);
    removeNodes(document, pose, {&group, 1});
    return children;
}

void makeSlot(Document& document, NodeId group)
{
    requireEditable(document, 0, group);
    const std::vector<NodeId> drawings = drawingsOf(document, group);
    if (drawings.empty()) {
        throw Error("A slot needs some drawings. Select them first");
    }
    const QHash<NodeId, int> places = stackPlaces(document);
    const NodeId shown = std::ranges::max(drawings, {}, [&](NodeId id) {
        return std::pair(document.node(id).values.flag(Property::Visible), places.value(id));
    });
    // Artists hide all but one of a set of drawings, and the slot now does that.
    std::ranges::for_each(drawings, [&](NodeId id) { document.editNode(id).values.setNumber(Property::Visible, 1); });
    Node& slot = document.editNode(group);
    slot.type = NodeType::Slot;
    slot.values.setNumber(Property::SlotDrawing, shown);
    slot.values.setNumber(Property::PicksWhole, 1);
}

std::vector<NodeId> drawingsOf(const Document& document, NodeId slot)
{
    std::vector<NodeId> children;
    for (const Shared<Node>& node : document.nodes) {
        node->parent == slot ? children.push_back(node->id) : void();
    }
    return children;
}

NodeId slotAround(const Document& document, NodeId node)
{
    while (node != noNode && document.node(node).type != NodeType::Slot) {
        node = document.node(node).parent;
    }
    return node;
}

void nameJointAfter(Document& document, NodeId joint, NodeId art)
{
    static const QRegularExpression usual(R"(^Joint( \d+)?$)");
    const NodeTypeInfo& type = infoOf(document.node(art).type);
    if (document.node(joint).type == NodeType::Joint && document.isEditable(joint)
        && document.node(joint).name.contains(usual) && (type.flat || type.groups)
        && !document.node(art).name.startsWith(type.label)) {
        renameNode(document, joint, document.node(art).name + " joint");
    }
}

int attachToJoints(Document& document, const Pose& pose, std::span<const NodeId> art, std::span<const NodeId> joints)
{
    std::vector<std::tuple<NodeId, Vec2, Vec2>> bones;
    for (const NodeId id : joints) {
        const NodePose& joint = pose.of(id);
        const Vec2 from = joint.origin().head<2>();
        std::vector<NodeId> children = limbChildren(document, id);
        std::erase_if(children, [&](NodeId child) { return document.node(child).type != NodeType::Joint; });
        std::ranges::for_each(children,
                              [&](NodeId child) { bones.emplace_back(id, from, pose.of(child).origin().head<2>()); });
        // The last joint of a chain takes what lies beyond it.
        children.empty() ? void(bones.emplace_back(
                               id, from, from + 0.5 * (from - pose.hierarchyWorld(joint).translation().head<2>())))
                         : void();
    }
    std::multimap<double, std::pair<NodeId, NodeId>, std::greater<>> bySize;
    for (const NodeId id : topmost(document, art)) {
        if (const Box3 box = framingBox(pose, {&id, 1}); !box.isEmpty()) {
            const NodeId joint = std::get<0>(std::ranges::min(bones, {}, [&](const auto& bone) {
                const auto& [owner, from, to] = bone;
                return distanceToSegment(box.center().head<2>(), from, to)
                    + 0.2 * (box.center().head<2>() - (from + to) / 2).norm();
            }));
            bySize.emplace(box.sizes().norm(), std::pair(id, joint));
        }
    }
    std::set<NodeId> used;
    for (const auto& [id, joint] : bySize | std::views::values) {
        reparent(document, pose, {&id, 1}, joint);
        nameJointAfter(document, joint, id);
        used.insert(joint);
    }
    return static_cast<int>(used.size());
}

} // namespace keyarc
