#include "core/eval/constraints/Constraint.h"
#include "core/geometry/RouteFrames.h"

namespace keyarc {
namespace {

/// Works in the node's rotation space, so that the aim is exact under any scale.
void aim(const Pose& pose, const NodePose& node, Rigging& rigging, const Vec3& target)
{
    const PropertyValues& values = node.values;
    const Mat3 space = pose.rotationSpace(node);
    const auto keyedAxis = [&](Property axis) {
        return Vec3(rigging.rotation * (node.stretch() * values.vector(axis)).normalized());
    };
    const Vec3 forward = keyedAxis(Property::AimForward);
    const Vec3 sight = isInvertible(space) ? Vec3(space.inverse() * (target - node.origin())) : Vec3::Zero();
    if (forward.isZero(0) || sight.norm() <= 1e-12 * node.origin().norm()) {
        return;
    }
    const bool flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD && std::abs(forward.z()) < 1e-6;
    const Vec3 top = levelled(keyedAxis(Property::AimUp), forward).value_or(forward.unitOrthogonal());
    Eigen::AngleAxisd swing(flat ? Quat(Eigen::AngleAxisd(angleAbout(Vec3::UnitZ(), forward, sight), Vec3::UnitZ()))
                                 : swingBetween(forward, sight.normalized(), top));
    swing.angle() = std::min(swing.angle(), toRadians(values.number(Property::AimLimit)));
    const Vec3 heading = swing * forward;
    const auto up = flat ? std::nullopt : levelled(space.inverse() * values.vector(Property::AimUpVector), heading);
    const Quat turn = Eigen::AngleAxisd(up ? angleAbout(heading, swing * top, *up) : 0, heading) * Quat(swing);
    rigging.rotation = rigging.rotation.slerp(values.number(Property::AimWeight), turn * rigging.rotation);
}

/// Rotates a node from its keyed pose to face another node.
class AimConstraint : public Constraint {
public:
    void apply(const Pose& pose, NodePose& node, const AddressValues*) const override
    {
        if (const NodePose* target = pose.linked(node, Property::AimTarget)) {
            Rigging rigging = node.rigged();
            aim(pose, node, rigging, target->origin());
            pose.rig(node, rigging);
        }
    }
};

} // namespace

ConstraintType aimConstraint()
{
    return {.links = {Property::AimTarget}, .switches = {Property::AimTarget}, .make = makeStateless<AimConstraint>};
}

} // namespace keyarc
