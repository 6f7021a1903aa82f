#include "core/eval/Pose.h"

namespace keyarc {

const PropertyValues& Pose::valuesOf(const Address& address) const
{
    switch (infoOf(address.property).owner) {
    case Owner::Node: return of(address.owner).values;
    case Owner::Material: return materials.at(document->indexOfMaterial(address.owner));
    default: return scene;
    }
}

Affine Pose::parentWorld(const NodePose& node) const
{
    if (node.pathState) {
        return node.pathState->base;
    }
    if (node.rigging && node.rigging->base) {
        return *node.rigging->base;
    }
    return hierarchyWorld(node);
}

Affine Pose::hierarchyWorld(const NodePose& node) const
{
    return node.parent < 0 ? Affine::Identity() : nodes[node.parent].world;
}

Rigging NodePose::rigged() const
{
    return rigging ? *rigging : Rigging{values.vector(Property::Position), values.rotation()};
}

Quat Pose::worldTurn(const NodePose& node) const
{
    return properTurn(rotationSpace(node)) * node.rigged().rotation * node.values.postRotation();
}

Quat Pose::rotationFor(const NodePose& node, const Quat& turn) const
{
    return properTurn(rotationSpace(node)).conjugate() * turn * node.values.postRotation().conjugate();
}

const NodePose* Pose::linked(const NodePose& node, Property link) const
{
    const int index = node.values.flag(link) ? document->indexOf(node.values.choice<NodeId>(link)) : -1;
    return index < 0 ? nullptr : &nodes[index];
}

void Pose::place(NodePose& node) const
{
    node.values.placeOn(chained(hierarchyWorld(node), node.values.rest()), node.world);
    const auto inherits = node.values.choice<InheritScale>(Property::InheritScale);
    node.alignedScale.setOnes();
    if (inherits != InheritScale::Full && node.parent >= 0) {
        const NodePose& parent = nodes[node.parent];
        node.alignedScale = inherits == InheritScale::Aligned ? parent.wholeScale() : parent.alignedScale;
        if (!parent.wholeScale().isOnes(0) || !node.alignedScale.isOnes(0)) {
            node.world.linear() = rotationSpace(node) * node.values.rotation().toRotationMatrix() * node.stretch();
        }
    }
}

void Pose::rig(NodePose& node, const Rigging& rigging) const
{
    node.rigging = std::make_shared<Rigging>(rigging);
    node.world.linear() = rotationSpace(node) * rigging.rotation.toRotationMatrix() * node.stretch();
    node.world.translation() = parentWorld(node) * (node.values.rest() * rigging.position);
}

void Pose::carry(NodePose& node, const Affine& move) const
{
    const Affine base = chained(move, parentWorld(node));
    if (node.pathState) {
        auto state = std::make_shared<PathState>(*node.pathState);
        state->base = base;
        node.pathState = std::move(state);
    } else {
        auto rigging = std::make_shared<Rigging>(node.rigged());
        rigging->base = base;
        node.rigging = std::move(rigging);
    }
    node.world = chained(move, node.world);
}

Mat3 Pose::positionSpace(const NodePose& node) const
{
    return parentWorld(node).linear() * node.values.rest().linear();
}

Mat3 Pose::rotationSpace(const NodePose& node) const
{
    Mat3 space = parentWorld(node).linear();
    if (node.values.flag(Property::InheritScale) && node.parent >= 0) {
        const NodePose& parent = nodes[node.parent];
        // A scale of zero cannot be divided out, so the parent's axes are found again.
        if (const Vec3 scale = parent.wholeScale(); scale.prod() != 0) {
            space *= scale.cwiseInverse().asDiagonal();
        } else {
            space = rotationSpace(parent) * (parent.rigged().rotation * parent.values.postRotation()).matrix();
        }
    }
    space *= node.values.rest().linear();
    if (node.pathState) {
        space *= node.pathState->turn;
    }
    return node.values.isOriented() ? Mat3(space * node.values.preRotation().matrix()) : space;
}

const NodePose* Pose::camera() const
{
    if (const int chosen = document->indexOf(scene.choice<NodeId>(Property::Camera)); chosen >= 0) {
        return &nodes[chosen];
    }
    const auto first = std::ranges::find(nodes, NodeType::Camera, [](const NodePose& at) { return at.node->type; });
    return first == nodes.end() ? nullptr : &*first;
}

} // namespace keyarc
