#include "core/motion/Pose.h"

namespace keyarc {

Affine Pose::parentWorld(const NodePose& node) const
{
    if (node.riding) {
        return node.riding->base;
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
    return properTurn(rotationSpace(node)) * node.rigged().rotation;
}

const NodePose* Pose::linked(const NodePose& node, Property link) const
{
    const int index = node.values.flag(link) ? document->indexOf(node.values.choice<NodeId>(link)) : -1;
    return index < 0 ? nullptr : &nodes[index];
}

void Pose::rig(NodePose& node, const Rigging& rigging) const
{
    node.rigging = std::make_shared<Rigging>(rigging);
    node.world.linear() =
        rotationSpace(node) * rigging.rotation.toRotationMatrix() * node.values.vector(Property::Scale).asDiagonal();
    node.world.translation() = parentWorld(node) * (node.values.rest() * rigging.position);
}

Mat3 Pose::positionSpace(const NodePose& node) const
{
    return parentWorld(node).linear() * node.values.rest().linear();
}

Mat3 Pose::rotationSpace(const NodePose& node) const
{
    return node.riding ? Mat3(positionSpace(node) * node.riding->turn) : positionSpace(node);
}

const NodePose* Pose::camera() const
{
    if (const int chosen = document->indexOf(scene.choice<NodeId>(Property::Camera)); chosen >= 0) {
        return &nodes[chosen];
    }
    const auto first = std::ranges::find(nodes, NodeType::Camera, [](const NodePose& at) { return at.node->type; });
    return first == nodes.end() ? nullptr : &*first;
}

Eigen::Matrix3Xd Surface::worldPositions() const
{
    if (!mesh) {
        return {};
    }
    return (toWorld.linear() * positions().cast<double>()).colwise() + toWorld.translation();
}

Surface surfaceOf(const Pose& pose, const NodePose& node)
{
    Surface surface{node.node->geometry(), nullptr, node.world * node.values.geometry()};
    const auto weights = node.values.numbers(Property::Weights);
    const Skin* skin = node.node->skin.get();
    if (!surface.mesh || (!skin && std::ranges::count(weights, 0.0) == std::ssize(weights))) {
        return surface;
    }
    Vertices vertices{surface.mesh->positions, surface.mesh->normals};
    applyMorphs(vertices, *surface.mesh, weights);
    if (skin) {
        const auto worldOf = [&](NodeId id) { return id == noNode ? Affine::Identity() : pose.of(id).world; };
        // Vertices are floats, so they are kept relative to a joint, which may be far from the origin.
        const Eigen::Translation3d anchor(worldOf(skin->joints.front()).translation());
        std::vector<Affine> palette;
        palette.reserve(skin->joints.size());
        for (std::size_t index = 0; index < skin->joints.size(); ++index) {
            palette.push_back(anchor.inverse() * worldOf(skin->joints[index]) * skin->inverseBinds[index]
                              * node.values.geometry());
        }
        applySkin(vertices, *surface.mesh, palette);
        surface.toWorld = anchor;
    }
    surface.deformed = std::make_shared<Vertices>(std::move(vertices));
    return surface;
}

Box3 vertexBounds(const Pose& pose, const NodePose& node)
{
    const Eigen::Matrix3Xd points = surfaceOf(pose, node).worldPositions();
    return points.cols() == 0 ? Box3() : Box3(points.rowwise().minCoeff(), points.rowwise().maxCoeff());
}

Box3 vertexBounds(const Pose& pose)
{
    Box3 box;
    for (const NodePose& node : pose.nodes) {
        box.extend(vertexBounds(pose, node));
    }
    return box;
}

} // namespace keyarc
