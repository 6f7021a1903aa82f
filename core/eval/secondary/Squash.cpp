#include "core/eval/secondary/Squash.h"

#include "core/geometry/Solvers.h"

namespace keyarc {

std::optional<Vec3> directionOfMotion(const std::function<Vec3(double)>& placeAt, double frame)
{
    const Vec3 here = placeAt(frame);
    for (int doublings = -1; doublings <= 6; ++doublings) {
        // The main axis of the two chords, which is blind to their signs.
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

void squash(const Pose& pose, NodePose& node, const std::optional<Vec3>& travel)
{
    const double amount = node.values.number(Property::Squash);
    const bool flatScene = pose.scene.choice<Space>(Property::Space) == Space::TwoD;
    const bool flat = flatScene || infoOf(node.node->type).flat;
    // `normal` is zero for a solid. A flat thing that is squashed across its plane has no area to change.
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
    if (const auto axis = node.values.choice<SquashAxis>(Property::SquashAxis); axis == SquashAxis::Upright || travel) {
        linear = stretch(travel.value_or(Vec3::UnitY()), normal) * linear;
    } else {
        linear *= stretch(Vec3::Unit(axis == SquashAxis::Travel ? 1 : static_cast<int>(axis)), ownNormal);
    }
}

} // namespace keyarc
