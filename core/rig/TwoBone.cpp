#include "core/rig/TwoBone.h"

#include "core/geometry/RouteFrames.h"

namespace keyarc {
namespace {

/// Takes one unit vector to another, and keeps the hinge on the same side.
Quat turnOnHinge(const Vec3& from, const Vec3& to, const Vec3& hinge)
{
    const auto before = levelled(hinge, from);
    const auto after = levelled(hinge, to);
    if (!before || !after) {
        return swingBetween(from, to, from.unitOrthogonal());
    }
    Mat3 old;
    Mat3 now;
    old << from, *before, from.cross(*before);
    now << to, *after, to.cross(*after);
    return Quat(now * old.transpose());
}

} // namespace

Quat pointLimb(const Vec3& keyed, const Vec3& bent, const Vec3& hinge, const Bearing& bearing)
{
    const Vec3 heading = bearing.goal.squaredNorm() > 0 ? bearing.goal.normalized() : keyed;
    Quat swing = swingBetween(keyed, heading, levelled(hinge, keyed).value_or(keyed.unitOrthogonal()))
        * turnOnHinge(bent, keyed, hinge);
    const auto side = bearing.pole ? levelled(*bearing.pole, heading) : std::nullopt;
    if (!side) {
        return swing;
    }
    const double twist = angleAbout(heading, swing * hinge.cross(bent), *side);
    return Eigen::AngleAxisd(bearing.poleWeight * twist, heading) * swing;
}

TwoBoneTurns solveTwoBones(const Vec3& upper, const Vec3& lower, const Vec3& hinge, const Bearing& bearing)
{
    const double a = upper.norm();
    const double b = lower.norm();
    const Vec3 along = upper / a;
    const Vec3 front = hinge.cross(along);
    const double cosine = std::clamp((bearing.goal.squaredNorm() - a * a - b * b) / (2 * a * b), -1.0, 1.0);
    const double sine = std::sqrt((1 - cosine) * (1 + cosine));
    const double lean = std::clamp(lower.dot(hinge) / b, -sine, sine);
    const Vec3 bent = cosine * along + lean * hinge - std::sqrt((sine - lean) * (sine + lean)) * front;

    // Folded flat, the tip is on the first joint, which it reached from behind.
    const auto directionOf = [&](const Vec3& tip) { return tip.norm() > 1e-12 * a ? tip.normalized() : Vec3(-front); };
    return {turnOnHinge(lower / b, bent, hinge),
            pointLimb(directionOf(upper + lower), directionOf(upper + b * bent), hinge, bearing)};
}

} // namespace keyarc
