#include "core/eval/rig/Soles.h"

#include "core/eval/surface/Surface.h"

namespace keyarc {
namespace {

/// The world-space vertices of shapes parented under the foot, and of skins where the foot has over half the weight.
std::vector<Vec3> verticesOn(const Pose& rest, NodeId foot)
{
    const Document& document = *rest.document;
    std::vector<Vec3> vertices;
    for (const NodePose& node : rest.nodes) {
        const auto& skin = node.node->skin;
        const Surface surface = skin || document.isWithin(node.node->id, foot) ? surfaceOf(rest, node) : Surface();
        if (!surface.mesh) {
            continue;
        }
        std::vector<bool> onFoot;
        for (const NodeId joint : skin ? skin->joints : std::vector<NodeId>()) {
            onFoot.push_back(joint != noNode && document.isWithin(joint, foot));
        }
        const Eigen::Matrix3Xd points = surface.worldPositions();
        for (Eigen::Index vertex = 0; vertex < points.cols(); ++vertex) {
            float share = skin ? 0 : 1;
            for (Eigen::Index row = 0; skin && row < surface.mesh->joints.rows(); ++row) {
                const std::size_t joint = surface.mesh->joints(row, vertex);
                share += joint < onFoot.size() && onFoot[joint] ? surface.mesh->weights(row, vertex) : 0;
            }
            if (share > 0.5) {
                vertices.emplace_back(points.col(vertex));
            }
        }
    }
    return vertices;
}

} // namespace

std::optional<Sole> measuredSole(const Pose& rest, NodeId foot, const Vec3& ahead)
{
    const std::vector<Vec3> vertices = verticesOn(rest, foot);
    const Vec3 forward = Vec3(ahead.x(), 0, ahead.z()).normalized();
    if (vertices.empty() || forward.isZero(0)) {
        return {};
    }
    const Vec3 ankle = rest.of(foot).origin();
    const double ground = std::ranges::min(vertices, {}, [](const Vec3& vertex) { return vertex.y(); }).y();
    // The ground-level pivot about which a rounded end, tipped by `degrees`, just touches the ground.
    const auto pivot = [&](const Vec3& outward, double degrees) {
        double farthest = -HUGE_VAL;
        for (const Vec3& vertex : vertices) {
            farthest = std::max(farthest,
                                (vertex - ankle).dot(outward) - (vertex.y() - ground) / std::tan(toRadians(degrees)));
        }
        return Vec3(farthest * outward + (ground - ankle.y()) * Vec3::UnitY());
    };
    const Sole sole{pivot(forward, 35), pivot(-forward, 20)};
    // A hand that hangs down, or a round foot, has no length to roll along.
    return (sole.toe - sole.heel).dot(forward) > 0 && sole.toe.dot(forward) > 0 ? std::optional(sole) : std::nullopt;
}

} // namespace keyarc
