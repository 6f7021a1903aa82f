#include "core/bake/Budget.h"

#include "core/eval/deformers/Deformer.h"
#include "core/eval/surface/Surface.h"
#include "core/geometry/Rotation.h"

#include <ranges>

namespace keyarc {
namespace {

// Shares of the tolerance. Shapes get more, since accuracy costs them morph targets but costs joints only a few keys.
constexpr double jointShare = 0.35;
constexpr double shapeShare = 0.6;
constexpr double jointShareAlone = 0.8; // Where no mesh changes shape.
constexpr double tiny = 1e-12;

/// The maximum of each of a node's measurements over a take.
struct Extent {
    double reach = tiny;  ///< World distance from the node's origin to its farthest vertex or descendant.
    double growth = tiny; ///< The largest axis scale of its world matrix.
    double parentGrowth = tiny;
    double meshGrowth = tiny; ///< The largest axis scale from its mesh's space to world space.
    double scale = tiny;      ///< Its local scale, along its shortest axis.
};

double growthOf(const Affine& transform)
{
    return transform.linear().colwise().norm().maxCoeff();
}

/// For each node, the distance to the farthest vertex that it moves, in its own space.
std::vector<double> radiiOf(const Pose& pose)
{
    std::vector<double> radii(pose.nodes.size());
    for (std::size_t index = 0; index < radii.size(); ++index) {
        const NodePose& node = pose.nodes[index];
        const Surface shape = shapeOf(node);
        const Affine geometry = node.values.geometry();
        for (Eigen::Index vertex = 0; shape.mesh && vertex < shape.positions().cols(); ++vertex) {
            const Vec3 point = geometry * shape.positions().col(vertex).cast<double>();
            if (!node.node->skin) {
                radii[index] = std::max(radii[index], point.norm());
                continue;
            }
            for (Eigen::Index row = 0; row < shape.mesh->weights.rows(); ++row) {
                const int slot = shape.mesh->joints(row, vertex);
                if (const int joint = pose.document->indexOf(node.node->skin->joints[slot]);
                    joint >= 0 && shape.mesh->weights(row, vertex) > 0) {
                    radii[joint] = std::max(radii[joint], (node.node->skin->inverseBinds[slot] * point).norm());
                }
            }
        }
    }
    return radii;
}

double meshGrowthOf(const Pose& pose, const NodePose& node)
{
    const Skin* skin = node.node->skin.get();
    double growth = skin ? 0 : growthOf(node.world);
    for (std::size_t slot = 0; skin && slot < skin->joints.size(); ++slot) {
        const Affine world = skin->joints[slot] == noNode ? Affine::Identity() : pose.of(skin->joints[slot]).world;
        growth = std::max(growth, growthOf(world * skin->inverseBinds[slot]));
    }
    return growth;
}

std::vector<Extent> extentsOf(const Take& take, std::span<const int> order, double& sceneSize)
{
    const Clip& clip = take.clip();
    const std::vector<double> radii = radiiOf(take.opening());
    std::vector<Extent> extents(order.size());
    const auto looks =
        static_cast<int>(std::clamp(std::min(clip.end - clip.start, 1e5 / (order.size() + 1.0)), 2.0, 200.0));
    for (int look = 0; look <= looks; ++look) {
        const Pose pose = take.evaluator().evaluate(std::lerp(clip.start, clip.end, double(look) / looks));
        std::vector<double> reaches(order.size());
        for (const int index : order | std::views::reverse) {
            const NodePose& node = pose.nodes[index];
            const Affine parent = pose.hierarchyWorld(node);
            const double reach = std::max(reaches[index], radii[index] * growthOf(node.world));
            const double span = reach + (node.origin() - parent.translation()).norm();
            double& above = node.parent < 0 ? sceneSize : reaches[node.parent];
            above = std::max(above, span);
            Extent& most = extents[index];
            most = {std::max(most.reach, reach), std::max(most.growth, growthOf(node.world)),
                    std::max(most.parentGrowth, growthOf(parent)), std::max(most.meshGrowth, meshGrowthOf(pose, node)),
                    std::max(most.scale, (node.values.local().linear().colwise().norm()).minCoeff())};
        }
    }
    return extents;
}

bool changesShape(const Take& take, const Node& node)
{
    return node.geometry()
        && (needsBakedShape(node) || node.values.flag(Property::Skinning) || take.changes(node.id, Property::Size)
            || take.changes(node.id, Property::Pivot) || !node.geometry()->morphs.empty());
}

} // namespace

std::vector<Budget> budgetsOf(const Take& take, std::span<const int> moving, const Tolerance& tolerance)
{
    const std::vector<int> order = parentsFirst(take.document());
    const std::vector<NodePose>& nodes = take.opening().nodes;
    std::vector<int> above(order.size());
    std::vector<int> below(order.size());
    for (const int index : order) {
        above[index] = moving[index] + (nodes[index].parent < 0 ? 0 : above[nodes[index].parent]);
    }
    for (const int index : order | std::views::reverse) {
        if (const int parent = nodes[index].parent; parent >= 0) {
            below[parent] = std::max(below[parent], below[index] + moving[index]);
        }
    }
    double sceneSize = 0;
    const std::vector<Extent> extents = extentsOf(take, order, sceneSize);
    // In a scene smaller than a metre, the tolerance shrinks in proportion.
    const double distance = tolerance.distance * std::clamp(sceneSize * take.document().unit(), 1e-3, 1.0);
    const bool shaped =
        std::ranges::any_of(take.document().nodes, [&](const Shared<Node>& node) { return changesShape(take, *node); });
    std::vector<Budget> budgets;
    budgets.reserve(order.size());
    for (std::size_t index = 0; index < order.size(); ++index) {
        const Extent& most = extents[index];
        const double share = (shaped ? jointShare : jointShareAlone) / std::max(above[index] + below[index], 1);
        const double radians = share * std::min(toRadians(tolerance.degrees), distance / most.reach);
        budgets.push_back({{share * distance / most.parentGrowth, radians, radians * most.scale},
                           (shapeShare + (above[index] == 0 && !nodes[index].node->skin ? jointShare : 0)) * distance
                               / most.meshGrowth});
    }
    return budgets;
}

} // namespace keyarc
