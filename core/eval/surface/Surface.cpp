#include "core/eval/surface/Surface.h"

#include "core/deform/Patch.h"
#include "core/eval/art/FigureMesh.h"
#include "core/eval/deformers/Deformer.h"
#include "core/eval/surface/PosedGrid.h"

namespace keyarc {
namespace {

/// One vertex of the node's shape, with what its skin needs.
Surface vertexOf(const NodePose& node, int vertex)
{
    const Mesh& whole = *node.node->geometry();
    Mesh one{whole.positions.col(vertex)};
    if (node.node->type == NodeType::Patch) {
        one.positions = shapeOf(node).positions().col(vertex);
    }
    for (std::size_t index = 0; index < whole.morphs.size(); ++index) {
        const MorphTarget& morph = whole.morphs[index];
        for (int shape = -1; const double share : sharesAt(morph, node.values.numbers(Property::Weights)[index])) {
            one.positions += share * (shape < 0 ? morph.positions : morph.inBetweens[shape].positions).col(vertex);
            ++shape;
        }
    }
    if (node.node->skin) {
        one.joints = whole.joints.col(vertex);
        one.weights = whole.weights.col(vertex);
        if (const Eigen::MatrixXf* shares = findAttribute(whole.attributes, dualShareAttribute)) {
            one.attributes = {{dualShareAttribute, shares->col(vertex)}};
        }
    }
    return {std::make_shared<Mesh>(std::move(one)), nullptr, node.world * meshToNode(node.node->type, node.values)};
}

} // namespace

Eigen::Matrix3Xd Surface::worldPositions() const
{
    if (!mesh) {
        return {};
    }
    return (toWorld.linear() * positions().cast<double>()).colwise() + toWorld.translation();
}

bool Surface::isPlanar() const
{
    if (!deformed || positions().cols() == 0) {
        return true;
    }
    const Eigen::Vector3f sizes = positions().rowwise().maxCoeff() - positions().rowwise().minCoeff();
    return sizes.z() <= 1e-4F * sizes.maxCoeff();
}

Surface shapeOf(const NodePose& node)
{
    Surface surface{node.node->geometry(), nullptr, node.world * meshToNode(node.node->type, node.values)};
    if (isTessellated(*node.node, node.values)) {
        surface.mesh = figureMesh(*node.node, node.values, node.node->divisions());
    } else if (node.node->type == NodeType::Patch) {
        surface.deformed = std::make_shared<Vertices>(
            patchVertices(controlGridOf(*node.node), gridPoints(node), 2 * node.node->divisions()));
    } else if (const auto weights = node.values.numbers(Property::Weights);
               std::ranges::count(weights, 0.0) < std::ssize(weights)) {
        surface.deformed = std::make_shared<Vertices>(morphed(surface.mesh, weights));
    }
    return surface;
}

Surface applyDeformers(const Pose& pose, const NodePose& node, Surface shape)
{
    for (const Deformer& deformer : deformers()) {
        if (shape.mesh && deformer.isOn(*node.node)) {
            deformer.apply(pose, node, shape);
        }
    }
    return shape;
}

Surface surfaceOf(const Pose& pose, const NodePose& node)
{
    return applyDeformers(pose, node, shapeOf(node));
}

Vec3 tracedPoint(const Pose& pose, const NodePose& node)
{
    if (const int vertex = node.node->tracedVertex(); vertex >= 0) {
        return applyDeformers(pose, node, vertexOf(node, vertex)).worldPositions();
    }
    static const auto origin = std::make_shared<Mesh>(Mesh{Points::Zero(3, 1)});
    Vec3 point = node.world * node.values.vector(Property::TrailPoint);
    for (const Deformer& deformer : deformers()) {
        if (deformer.spatial && deformer.isOn(*node.node)) {
            Surface surface{origin, nullptr, Affine(Eigen::Translation3d(point))};
            deformer.apply(pose, node, surface);
            point = surface.worldPositions();
        }
    }
    return point;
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
        const NodePose* root = &node;
        while (!node.visible && root->parent >= 0 && node.node->geometry()) {
            root = &pose.nodes[root->parent];
        }
        if (root->parent >= 0 || root->values.flag(Property::InScene)) {
            box.extend(vertexBounds(pose, node));
        }
    }
    return box;
}

} // namespace keyarc
