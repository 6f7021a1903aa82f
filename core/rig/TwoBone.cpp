#include "core/rig/TwoBone.h"

#include "core/geometry/RouteFrames.h"

namespace keyarc {
namespace {

/// The rotation from one unit vector to another that keeps the hinge on the same side.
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

/// For a lower bone that is keyed slightly past straight, returns its angle about the upper bone, in radians. It stays
/// on its keyed side until `bend` reaches the keyed bend, and swings round to `usual` by three times that. `keyed` is
/// its direction across the upper bone, with x toward the usual side and y along the hinge.
double comeRound(const Vec2& keyed, double bend, double usual)
{
    const double own = toDegrees(std::asin(std::min(keyed.norm(), 1.0)));
    const double kept = std::min(own, 2 * overstretch - own);
    const double t = kept > 0 ? std::clamp((toDegrees(bend) / kept - 1) / 2, 0.0, 1.0) : 1;
    // It always swings round the same way unless it leans well to the other, so that noise on a plain hinge cannot flip
    // it.
    const double from =
        std::atan2(keyed.y(), keyed.x()) + (keyed.y() < 0 && keyed.y() > keyed.x() / 2 ? toRadians(360) : 0);
    return std::lerp(from, usual, t * t * (3 - 2 * t));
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

TwoBoneTurns solveTwoBones(const Vec3& upper, const Vec3& lower, const Vec3& hinge, const Bearing& bearing, bool planar)
{
    const double a = upper.norm();
    const double b = lower.norm();
    const Vec3 along = upper / a;
    const Vec3 front = hinge.cross(along);
    const double cosine = std::clamp((bearing.goal.squaredNorm() - a * a - b * b) / (2 * a * b), -1.0, 1.0);
    const double sine = std::sqrt((1 - cosine) * (1 + cosine));
    const double lean = std::clamp(lower.dot(hinge) / b, -sine, sine);
    Vec2 across(std::sqrt((sine - lean) * (sine + lean)), lean);
    if (const Vec2 keyed = Vec2(-lower.dot(front), lower.dot(hinge)) / b;
        keyed.x() < 0 && lower.dot(along) > 0 && !planar) {
        const double round = comeRound(keyed, std::acos(cosine), std::atan2(across.y(), across.x()));
        across = sine * Vec2(std::cos(round), std::sin(round));
    }
    const Vec3 bent = cosine * along + across.y() * hinge - across.x() * front;

    // When the limb is folded flat the tip is on the first joint, so use the direction from which it arrived.
    const auto directionOf = [&](const Vec3& tip) { return tip.norm() > 1e-12 * a ? tip.normalized() : Vec3(-front); };
    return {turnOnHinge(lower / b, bent, hinge),
            pointLimb(directionOf(upper + lower), directionOf(upper + b * bent), hinge, bearing)};
}

} // namespace keyarc
