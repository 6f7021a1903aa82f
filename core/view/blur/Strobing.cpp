#include "core/view/blur/Strobing.h"

#include "core/eval/surface/Look.h"

namespace keyarc {
namespace {

constexpr int finestSymmetry = 64;
constexpr int roundSymmetry = 24; // Symmetry of this order or more is taken as a round shape's facets.

/// A branch's vertices relative to its origin, in world axes, and whether any of it has a base colour texture.
std::pair<std::vector<Vec3>, bool> shapeOfBranch(const Pose& pose, const NodePose& hub, const Vec3& axis)
{
    std::vector<Vec3> points;
    bool painted = false;
    for (const NodeId id : pose.document->branches({&hub.node->id, 1})) {
        const NodePose& node = pose.of(id);
        const Surface surface = node.visible ? surfaceOf(pose, node) : Surface();
        // A sphere centred on the axis is skipped: it is round, but its facets are symmetric only about its poles.
        const bool ball = node.node->type == NodeType::Sphere && !surface.deformed
            && keepsAngles(surface.toWorld.linear(), 1e-3)
            && (surface.toWorld.translation() - hub.origin()).cross(axis).norm()
                < 1e-3 * surface.toWorld.linear().norm();
        if (surface.mesh && !ball) {
            const Eigen::Matrix3Xd own = surface.worldPositions().colwise() - hub.origin();
            points.insert(points.end(), own.colwise().begin(), own.colwise().end());
            for (int part = 0; part < std::ssize(surface.mesh->parts); ++part) {
                painted = painted || lookOf(pose, node, *surface.mesh, part).map(MapSlot::BaseColor).image;
            }
        }
    }
    return {points, painted};
}

/// The order of rotational symmetry of the points beyond half the radius, which are what the eye follows. A hub may
/// have facets of its own.
int symmetryOf(std::vector<Vec3> points, const Vec3& axis)
{
    double radius = 0;
    std::ranges::for_each(points, [&](const Vec3& point) { radius = std::max(radius, point.cross(axis).norm()); });
    std::erase_if(points, [&](const Vec3& point) {
        return point.cross(axis).norm() < 0.517 * radius;
    }); // Vertices might lie at exactly 0.5.
    const auto repeats = [&](int times) {
        const Quat turn = turnAbout(axis, 360.0 / times);
        for (std::size_t index = 0; index < points.size(); index += 1 + points.size() / 97) {
            const Vec3 turned = turn * points[index];
            if (std::ranges::none_of(points,
                                     [&](const Vec3& other) { return (other - turned).norm() <= 0.02 * radius; })) {
                return false;
            }
        }
        return true;
    };
    int times = finestSymmetry;
    while (times > 1 && !repeats(times)) {
        --times;
    }
    return times;
}

} // namespace

std::vector<Strobe> strobesIn(const Shot& shot)
{
    // The time step is short enough to count whole turns. Taking the slower side ignores a sudden start or stop.
    constexpr double moment = 1e-3;
    const auto poseAt = [&](double offset) {
        return shot.evaluator->evaluateWithin(shot.frame, shot.frame + offset, &shot.changes);
    };
    const std::array poses{poseAt(-moment), poseAt(0), poseAt(moment)};
    const Pose& now = poses[1];
    std::vector<Strobe> strobes;
    for (std::size_t index = 0; index < now.nodes.size(); ++index) {
        const auto spinAfter = [&](int first) {
            const Quat from = poses[first].nodes[index].rigged().rotation;
            return Vec3(
                toRotationVector(alignedWith(poses[first + 1].nodes[index].rigged().rotation, from) * from.conjugate())
                / moment);
        };
        const NodePose& node = now.nodes[index];
        const double turn = std::min(spinAfter(0).norm(), spinAfter(1).norm());
        if (turn <= 180.0 / roundSymmetry || !node.isShown()) {
            continue;
        }
        const Vec3 axis = (now.rotationSpace(node) * spinAfter(1)).normalized();
        const auto [points, painted] = shapeOfBranch(now, node, axis);
        const int symmetry = painted ? 1 : symmetryOf(points, axis);
        if (!points.empty() && symmetry < roundSymmetry && turn * symmetry > 180 - 1e-3) {
            strobes.push_back({node.node->id, turn, symmetry, std::remainder(turn, 360.0 / symmetry)});
        }
    }
    return strobes;
}

} // namespace keyarc
