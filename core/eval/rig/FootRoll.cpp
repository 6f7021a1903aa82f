#include "core/eval/rig/FootRoll.h"

namespace keyarc {
namespace {

Stance rollOf(const PropertyValues& tip)
{
    return rollOf(soleOf(tip), tip.number(Property::IkRoll), tip.number(Property::IkPivot));
}

} // namespace

Stance rollOf(const Sole& sole, double roll, double pivot)
{
    const Vec3 ahead(sole.toe.x() - sole.heel.x(), 0, sole.toe.z() - sole.heel.z());
    if ((roll == 0 && pivot == 0) || ahead.norm() < 1e-12) {
        return {Vec3::Zero(), Quat::Identity()};
    }
    const Vec3 edge = roll > 0 ? sole.toe : sole.heel;
    const Quat rock = turnAbout(Vec3::UnitY().cross(ahead).normalized(), roll);
    const Quat swivel = turnAbout(Vec3::UnitY(), pivot);
    return {sole.toe + swivel * (edge - rock * edge - sole.toe), swivel * rock};
}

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
