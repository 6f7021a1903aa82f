#include "core/eval/surface/BodyParts.h"

#include "core/eval/surface/Surface.h"

#include <ranges>

namespace keyarc {
namespace {

/// Sums over tetrahedra or triangles, about a point of the part.
struct Moments {
    double size = 0;
    Vec3 first = Vec3::Zero();
    double second = 0; ///< Of the squared distance.

    /// A simplex with these corners and, if `corners` is 4, the point itself.
    void add(double amount, const std::array<Vec3, 3>& at, int corners)
    {
        const Vec3 sum = at[0] + at[1] + at[2];
        size += amount;
        first += amount * sum / corners;
        second += amount * (sum.squaredNorm() + at[0].squaredNorm() + at[1].squaredNorm() + at[2].squaredNorm())
            / (corners * (corners + 1));
    }
};

std::vector<NodeId> ownersOf(const Node& node, const Mesh& mesh)
{
    std::vector<NodeId> owners(mesh.positions.cols(), node.id);
    for (Eigen::Index vertex = 0; node.skin && vertex < mesh.weights.cols(); ++vertex) {
        Eigen::Index heaviest = 0;
        mesh.weights.col(vertex).maxCoeff(&heaviest);
        owners[vertex] = node.skin->joints[mesh.joints(heaviest, vertex)];
    }
    return owners;
}

/// A limb is an open tube, so its volume is that of the cones from its middle to its triangles.
void measure(SurfacePart& part, std::span<const std::array<Vec3, 3>> triangles)
{
    Vec3 middle = Vec3::Zero();
    std::ranges::for_each(part.points, [&](const Vec3& point) { middle += point / double(part.points.size()); });
    Moments solid;
    Moments sheet;
    for (const auto& triangle : triangles) {
        const std::array<Vec3, 3> at{triangle[0] - middle, triangle[1] - middle, triangle[2] - middle};
        solid.add(at[0].cross(at[1]).dot(at[2]) / 6, at, 4);
        sheet.add((at[1] - at[0]).cross(at[2] - at[0]).norm() / 2, at, 3);
    }
    const double thin = sheet.size * 0.005 * std::sqrt(sheet.size);
    const Moments& used = std::abs(solid.size) > thin ? solid : sheet;
    part.volume = std::max(std::abs(solid.size), thin);
    part.centre = middle;
    if (part.volume > 0) {
        const Vec3 offset = used.first / used.size;
        part.centre += offset;
        part.radius = std::sqrt(std::max(used.second / used.size - offset.squaredNorm(), 0.0) * 2 / 3);
    }
}

} // namespace

std::map<NodeId, SurfacePart> bodyPartsOf(const Pose& rest, NodeId top)
{
    const std::vector<NodeId> branch = rest.document->branches({&top, 1});
    const auto isWithin = [&](NodeId id) { return std::ranges::binary_search(branch, id); };
    std::map<NodeId, SurfacePart> parts;
    std::map<NodeId, std::vector<std::array<Vec3, 3>>> triangles;
    for (const NodePose& node : rest.nodes) {
        const Node& own = *node.node;
        if (!own.geometry() || !node.values.flag(Property::Visible)
            || !(own.skin ? std::ranges::any_of(own.skin->joints, isWithin) : isWithin(own.id))) {
            continue;
        }
        const Surface surface = surfaceOf(rest, node);
        const Eigen::Matrix3Xd points = surface.worldPositions();
        const std::vector<NodeId> owners = ownersOf(own, *surface.mesh);
        for (Eigen::Index vertex = 0; vertex < points.cols(); ++vertex) {
            parts[owners[vertex]].points.emplace_back(points.col(vertex));
        }
        const std::vector<std::uint32_t>& at = surface.mesh->indices;
        for (std::size_t first = 0; first < at.size(); first += 3) {
            triangles[owners[at[first]]].push_back(
                {points.col(at[first]), points.col(at[first + 1]), points.col(at[first + 2])});
        }
    }
    std::erase_if(parts, [&](const auto& entry) { return !isWithin(entry.first); });
    for (auto& [id, part] : parts) {
        measure(part, triangles[id]);
    }
    return parts;
}

std::vector<Vec3> outermostOf(std::span<const Vec3> points, int steps)
{
    const int side = 2 * steps + 1;
    std::vector<Vec3> outermost;
    for (int code = 0; code < side * side * side; ++code) {
        const Vec3 direction =
            Eigen::Vector3i(code % side, code / side % side, code / side / side).cast<double>() - Vec3::Constant(steps);
        if (direction.cwiseAbs().maxCoeff() < steps) {
            continue;
        }
        const Vec3 farthest = std::ranges::max(points, {}, [&](const Vec3& point) { return point.dot(direction); });
        if (std::ranges::count(outermost, farthest) == 0) {
            outermost.push_back(farthest);
        }
    }
    return outermost;
}

Pose storedPose(const Document& document)
{
    Pose pose{.document = std::make_shared<Document>(document), .scene = document.scene};
    for (const Shared<Node>& node : pose.document->nodes) {
        pose.nodes.push_back({&*node, document.indexOf(node->parent), node->values});
    }
    std::ranges::for_each(parentsFirst(document), [&](int index) { pose.place(pose.nodes[index]); });
    return pose;
}

} // namespace keyarc
