#include "core/eval/secondary/Squash.h"

#include "core/geometry/Solvers.h"

namespace keyarc {

std::optional<Vec3> directionOfMotion(const std::function<Vec3(double)>& placeAt, double frame)
{
    const Vec3 here = placeAt(frame);
    for (int doublings = -1; doublings <= 6; ++doublings) {
        // The principal axis of the two chords, which does not depend on their signs.
        Mat3 spread = Mat3::Zero();
        for (const double side : {-1, 1}) {
            const Vec3 chord = placeAt(frame + std::ldexp(side, doublings)) - here;
            spread += chord * chord.transpose();
        }
        if (spread.trace() > 1e-18 * std::max(here.squaredNorm(), 1.0)) {
            return Vec3(eigenvectorsOf(spread).col(2));
        }
    }
    return {};
}

void squash(const Pose& pose, NodePose& node, const std::optional<Vec3>& direction)
{
    const double amount = node.values.number(Property::Squash);
    const bool flatScene = pose.scene.choice<Space>(Property::Space) == Space::TwoD;
    const bool flat = flatScene || infoOf(node.node->type).flat;
    // `normal` is zero for a solid. Squashing a flat shape along its normal has no effect.
    const auto stretch = [&](Vec3 along, const Vec3& normal) -> Mat3 {
        along -= normal * normal.dot(along);
        if (along.norm() < 1e-9) {
            return Mat3::Identity();
        }
        const double across = flat ? 1 / amount : 1 / std::sqrt(amount);
        return across * Mat3::Identity() + (amount - across) * along * along.transpose() / along.squaredNorm()
            + (1 - across) * normal * normal.transpose();
    };
    auto linear = node.world.linear();
    const Vec3 ownNormal = flat ? Vec3(Vec3::UnitZ()) : Vec3::Zero();
    const Vec3 normal = flat && !flatScene ? linear.col(0).cross(linear.col(1)).normalized() : ownNormal;
    if (const auto axis = node.values.choice<SquashAxis>(Property::SquashAxis);
        axis == SquashAxis::Upright || direction) {
        linear = stretch(direction.value_or(Vec3::UnitY()), normal) * linear;
    } else {
        linear *= stretch(Vec3::Unit(axis == SquashAxis::Travel ? 1 : static_cast<int>(axis)), ownNormal);
    }
}

} // namespace keyarc
