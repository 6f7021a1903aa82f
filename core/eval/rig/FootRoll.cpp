#include "core/eval/rig/FootRoll.h"

namespace keyarc {
namespace {

/// The foot roll as a transform in the target's axes, relative to the ankle.
Stance rollOf(const PropertyValues& tip)
{
    const double degrees = tip.number(Property::IkRoll);
    const auto [toe, heel] = soleOf(tip);
    const Vec3 ahead(toe.x() - heel.x(), 0, toe.z() - heel.z());
    if (degrees == 0 || ahead.norm() < 1e-12) {
        return {Vec3::Zero(), Quat::Identity()};
    }
    const Vec3 pivot = degrees > 0 ? toe : heel;
    const Quat turn(Eigen::AngleAxisd(toRadians(degrees), Vec3::UnitY().cross(ahead).normalized()));
    return {pivot - turn * pivot, turn};
}

} // namespace

Sole soleOf(const PropertyValues& tip)
{
    constexpr double heelShare = 0.35; // How far behind the ankle the heel is, for each unit that the toe is ahead.
    const Vec3 toe = tip.vector(Property::IkToe);
    const Vec3 heel = tip.vector(Property::IkHeel);
    return {toe, heel.isZero(0) ? Vec3(-heelShare * toe.x(), toe.y(), -heelShare * toe.z()) : heel};
}

Stance rolled(const Stance& flat, const PropertyValues& tip)
{
    const Stance roll = rollOf(tip);
    return {flat.place + flat.turn * roll.place, flat.turn * roll.turn};
}

Stance unrolled(const Stance& stance, const PropertyValues& tip)
{
    const Stance roll = rollOf(tip);
    const Quat turn = stance.turn * roll.turn.conjugate();
    return {stance.place - turn * roll.place, turn};
}

} // namespace keyarc
