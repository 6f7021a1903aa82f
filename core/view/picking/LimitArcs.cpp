#include "core/view/picking/LimitArcs.h"

#include "core/eval/rig/Reaching.h"
#include "core/geometry/RouteFrames.h"

namespace keyarc {

Vec3 LimitArc::at(double degrees) const
{
    return centre + std::cos(toRadians(degrees)) * zero + std::sin(toRadians(degrees)) * quarter;
}

double LimitArc::angleAt(const Camera& camera, const Vec2& pixel, double near) const
{
    double best = near;
    double least = HUGE_VAL;
    for (int step = 0; step <= 180; ++step) {
        // Searches outward from `near`, so that of two angles that project alike the nearer wins.
        const int away = step % 2 == 0 ? step / 2 : -(step + 1) / 2;
        const double degrees = std::round(near) + away;
        if (const auto seen = camera.project(at(degrees)); seen && (*seen - pixel).norm() < least - 1e-6) {
            least = (*seen - pixel).norm();
            best = degrees;
        }
    }
    return best;
}

std::vector<LimitArc> limitArcsOf(const Pose& pose, const NodePose& joint, const Camera& camera)
{
    const JointLimits limits = limitsOf(joint.values);
    if (!limits.any()) {
        return {};
    }
    const EulerOrder order = joint.values.angleOrder();
    const bool keyed = joint.values.usesEuler() && !joint.rigging;
    const Vec3 angles =
        keyed ? joint.values.vector(Property::Rotation) : limits.anglesOf(joint.rigged().rotation, order);
    const auto child =
        std::ranges::find(pose.nodes, joint.node->id, [](const NodePose& node) { return node.node->parent; });
    const Vec3 offset = child == pose.nodes.end() ? Vec3::Zero() : Vec3(child->values.local().translation());
    const Vec3 bone =
        offset.isZero(0) ? Vec3::UnitY() : Vec3(offset.cwiseProduct(joint.values.vector(Property::Scale)).normalized());
    const Mat3 space = pose.rotationSpace(joint);
    const Mat3 toWorld = properTurn(space).toRotationMatrix() * (space.determinant() < 0 ? -1 : 1);

    std::vector<LimitArc> arcs;
    for (int axis = 0; axis < 3; ++axis) {
        if (limits.isFree(axis) || limits.isLocked(axis)) {
            continue;
        }
        const Mat3 turn = toWorld * fromEuler(angles, order);
        const Vec3 own = eulerRatesToVelocity(angles, order).col(axis);
        if (std::abs((turn * own).dot(camera.directionTo(joint.origin()))) < 0.15) {
            continue;
        }
        // A twist does not move the bone, so it shows as a smaller fan across it.
        const bool twists = std::abs(own.dot(bone)) > 0.9;
        const Vec3 spoke = Eigen::AngleAxisd(-toRadians(angles[axis]), own)
            * (twists ? own.unitOrthogonal() : levelled(bone, own).value_or(bone));
        const double radius = (twists ? 34 : 50 + 8 * axis) * camera.unitsPerPixel(joint.origin());
        arcs.push_back({axis,
                        {limits.min[axis], limits.max[axis]},
                        angles[axis],
                        joint.origin(),
                        radius * turn * spoke,
                        radius * turn * own.cross(spoke)});
    }
    return arcs;
}

} // namespace keyarc
