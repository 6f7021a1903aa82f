#include "core/eval/surface/Surface.h"

#include "core/deform/Patch.h"
#include "core/eval/surface/OutlineShape.h"
#include "core/eval/surface/PosedGrid.h"

namespace keyarc {
namespace {

/// Takes a surface through its deformers.
class Deforming {
public:
    explicit Deforming(Surface surface)
        : m_surface(std::move(surface))
    {
    }

    void skin(const Pose& pose, const NodePose& node)
    {
        const Skin& skin = *node.node->skin;
        const auto worldOf = [&](NodeId id) { return id == noNode ? Affine::Identity() : pose.of(id).world; };
        // Vertices are floats, so they are kept relative to a joint, which may be far from the origin.
        const Eigen::Translation3d anchor(worldOf(skin.joints.front()).translation());
        const Affine geometry = node.values.geometry();
        std::vector<Affine> palette;
        palette.reserve(skin.joints.size());
        for (std::size_t index = 0; index < skin.joints.size(); ++index) {
            palette.push_back(
                chained(chained(anchor.inverse() * worldOf(skin.joints[index]), skin.inverseBinds[index]), geometry));
        }
        adopt(skinned(m_surface.positions(), m_surface.normals(), *m_surface.mesh, palette));
        m_surface.toWorld = anchor;
    }

    void lattice(const NodePose& lattice)
    {
        const Cage cage = cageOf(lattice);
        const Affine box = boxToWorld(lattice);
        if (cage.offsets.isZero(0) || !isInvertible(box.linear())) {
            return;
        }
        if (!isInvertible(m_surface.toWorld.linear())) {
            unflatten();
        }
        adopt(caged(m_surface.positions(), m_surface.normals(), cage, box.inverse() * m_surface.toWorld));
    }

    [[nodiscard]] const Surface& surface() const { return m_surface; }

private:
    void adopt(Vertices vertices) { m_surface.deformed = std::make_shared<Vertices>(std::move(vertices)); }

    /// Moves a scale of nothing out of the matrix and into the vertices, where a lattice can move them off it.
    void unflatten()
    {
        const Mat3 turn = rotationPart(m_surface.toWorld.linear());
        const Mat3 squeeze = turn.transpose() * m_surface.toWorld.linear();
        adopt(
            {squeeze.cast<float>() * m_surface.positions(), cofactorsOf(squeeze).cast<float>() * m_surface.normals()});
        m_surface.toWorld.linear() = turn;
    }

    Surface m_surface;
};

/// One vertex of the node's shape, with what its skin needs.
Surface vertexOf(const NodePose& node, int vertex)
{
    const Mesh& whole = *node.node->geometry();
    Mesh one{whole.positions.col(vertex)};
    if (node.node->type == NodeType::Patch) {
        one.positions = shapeOf(node).positions().col(vertex);
    }
    for (std::size_t index = 0; index < whole.morphs.size(); ++index) {
        one.positions += node.values.numbers(Property::Weights)[index] * whole.morphs[index].positions.col(vertex);
    }
    if (node.node->skin) {
        one.joints = whole.joints.col(vertex);
        one.weights = whole.weights.col(vertex);
    }
    return {std::make_shared<Mesh>(std::move(one)), nullptr, node.world * node.values.geometry()};
}

Surface throughLattices(const Pose& pose, const NodePose& node, Deforming deforming)
{
    for (const NodeId id : node.node->lattices) {
        deforming.lattice(pose.of(id));
    }
    return deforming.surface();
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
    if (node.node->type == NodeType::Outline) {
        return {outlineMesh(node.values, node.node->divisions()), nullptr, node.world};
    }
    Surface surface{node.node->geometry(), nullptr, node.world * node.values.geometry()};
    if (node.node->type == NodeType::Patch) {
        surface.deformed = std::make_shared<Vertices>(
            patchVertices(controlGridOf(*node.node), gridPoints(node), 2 * node.node->divisions()));
    } else if (const auto weights = node.values.numbers(Property::Weights);
               std::ranges::count(weights, 0.0) < std::ssize(weights)) {
        Vertices vertices{surface.mesh->positions, surface.mesh->normals};
        applyMorphs(vertices, *surface.mesh, weights);
        surface.deformed = std::make_shared<Vertices>(std::move(vertices));
    }
    return surface;
}

Surface applyDeformers(const Pose& pose, const NodePose& node, Surface shape)
{
    if (!shape.mesh) {
        return shape;
    }
    Deforming deforming(std::move(shape));
    if (node.node->skin) {
        deforming.skin(pose, node);
    }
    return throughLattices(pose, node, std::move(deforming));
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
    Vec3 point = node.world * node.values.vector(Property::TrailPoint);
    if (node.node->lattices.empty()) {
        return point;
    }
    static const auto origin = std::make_shared<Mesh>(Mesh{Points::Zero(3, 1)});
    return throughLattices(pose, node, Deforming({origin, nullptr, Affine(Eigen::Translation3d(point))}))
        .worldPositions();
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
