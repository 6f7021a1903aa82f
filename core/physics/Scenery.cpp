#include "core/physics/Scenery.h"

#include "core/geometry/Rotation.h"
#include "core/geometry/Solvers.h"

#include <ranges>

namespace keyarc {
namespace {

bool anyAtOrAbove(const Pose& pose, const NodePose& node, const auto& holds)
{
    for (const NodePose* at = &node; at; at = at->parent < 0 ? nullptr : &pose.nodes[at->parent]) {
        if (holds(*at)) {
            return true;
        }
    }
    return false;
}

} // namespace

Scenery::Scenery(const Pose& rest, NodeId top)
{
    const auto isBodily = [&](const NodePose& at) { return at.node->id == top || at.node->type == NodeType::Joint; };
    std::map<const Mesh*, std::shared_ptr<Shape>> shapes;
    for (const NodePose& node : rest.nodes) {
        const std::shared_ptr<const Mesh> mesh = node.node->geometry();
        if (!mesh || mesh->indices.empty() || node.node->skin || anyAtOrAbove(rest, node, isBodily)) {
            continue;
        }
        std::shared_ptr<Shape>& shape = shapes[mesh.get()];
        if (!shape) {
            shape = std::make_shared<Shape>();
            shape->mesh = mesh;
            shape->bounds = {mesh->positions.rowwise().minCoeff().cast<double>(),
                             mesh->positions.rowwise().maxCoeff().cast<double>()};
        }
        m_shapes.emplace_back(node.node->id, shape);
    }
}

std::vector<NodeId> Scenery::nodes() const
{
    const auto ids = m_shapes | std::views::keys;
    return {ids.begin(), ids.end()};
}

std::vector<std::optional<double>> Scenery::groundsOf(const Pose& pose, std::span<const Vec3> points,
                                                      double margin) const
{
    const Vec3 above = 3 * margin * Vec3::UnitY();
    Box3 reach;
    std::ranges::for_each(points, [&](const Vec3& point) { reach.extend(point + above).extend(point - above); });
    const auto isHeld = [&](const NodePose& at) {
        return pose.linked(at, Property::ParentSource) || pose.linked(at, Property::PositionSource);
    };
    std::vector<std::optional<double>> grounds(points.size());
    for (const auto& [id, shape] : m_shapes) {
        const NodePose& node = pose.of(id);
        const Affine toWorld = withDepth(node.world * node.values.geometry());
        if (!node.visible || !shape->bounds.transformed(toWorld).intersects(reach) || !isInvertible(toWorld.linear())
            || anyAtOrAbove(pose, node, isHeld)) {
            continue;
        }
        std::call_once(shape->once, [&own = *shape] {
            own.tree = std::make_unique<TriangleTree>(own.mesh->positions, own.mesh->indices);
        });
        const Affine inward = toWorld.inverse();
        const Vec3 down = (inward.linear() * -Vec3::UnitY()).normalized();
        for (std::size_t index = 0; index < points.size(); ++index) {
            if (const auto hit = shape->tree->firstAlong({inward * (points[index] + above), down})) {
                const double height = (toWorld * hit->point).y();
                if (points[index].y() <= height + margin) {
                    grounds[index] = std::max(height, grounds[index].value_or(height));
                }
            }
        }
    }
    return grounds;
}

} // namespace keyarc
