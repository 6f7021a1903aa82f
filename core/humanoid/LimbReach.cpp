#include "core/humanoid/LimbReach.h"

#include "core/geometry/RouteFrames.h"

namespace keyarc {

LimbLengths::LimbLengths(const std::array<Vec3, 3>& joints)
    : upper((joints[1] - joints[0]).norm())
    , lower((joints[2] - joints[1]).norm())
{
}

LimbLengths::LimbLengths(const WorldMotion& motion, const std::array<NodeId, 3>& joints, int sample)
    : LimbLengths({motion[joints[0]][sample].place, motion[joints[1]][sample].place, motion[joints[2]][sample].place})
{
}

double LimbLengths::spanAt(double degrees) const
{
    return std::sqrt(upper * upper + lower * lower + 2 * upper * lower * std::cos(toRadians(degrees)));
}

double LimbLengths::degreesAt(double span) const
{
    return toDegrees(
        std::acos(std::clamp((span * span - upper * upper - lower * lower) / (2 * upper * lower), -1.0, 1.0)));
}

Vec2 LimbLengths::middleAt(double span) const
{
    const double along =
        std::clamp((span * span + upper * upper - lower * lower) / std::max(2 * span, 1e-300), -upper, upper);
    return {along, std::sqrt(upper * upper - along * along)};
}

double dropToReach(const Vec3& top, const Vec3& end, double reach)
{
    // An end that is far to the side cannot be reached by sinking, so the drop is kept to what is useful.
    const double aside = std::min(onFloor(top - end).norm(), 0.85 * reach);
    return std::max(top.y() - end.y() - std::sqrt(reach * reach - aside * aside), 0.0);
}

Vec3 bendDirection(const Physique& physique, const WorldMotion& motion, const std::array<NodeId, 3>& joints,
                   const Vec3& ahead, int sample)
{
    const Vec3 top = motion[joints[0]][sample].place;
    const Vec3 upper = motion[joints[1]][sample].place - top;
    const Vec3 line = (motion[joints[2]][sample].place - top).normalized();
    const Vec3 front = physique.anatomical(motion, joints[0], sample) * ahead;
    const Vec3 usual = levelled(upper.cross(front).cross(line), line).value_or(front);
    Vec3 bend = line.cross(upper.normalized().cross(line));
    bend -= std::min(bend.dot(usual), 0.0) * usual;
    return (bend + 0.08 * usual).normalized();
}

std::array<Rigid, 3> reachedLimb(const std::array<Rigid, 3>& joints, const Vec3& bend, const Rigid& end)
{
    const auto& [top, oldMiddle, oldEnd] = std::array{joints[0].place, joints[1].place, joints[2].place};
    const LimbLengths lengths({top, oldMiddle, oldEnd});
    const Vec3 line = (end.place - top).normalized();
    const double span = std::clamp((end.place - top).norm(), lengths.spanAt(170), lengths.upper + lengths.lower);
    const Quat swing = aimedAlong(Quat::Identity(), (oldEnd - top).normalized(), line);
    const Vec2 offset = lengths.middleAt(span);
    const Vec3 middle = top + offset.x() * line + offset.y() * (swing * bend);
    const Vec3 reached = top + span * line;
    return {{{aimedAlong(swing, (oldMiddle - top).normalized(), middle - top) * joints[0].turn, top},
             {aimedAlong(swing, (oldEnd - oldMiddle).normalized(), reached - middle) * joints[1].turn, middle},
             {end.turn, reached}}};
}

void reachFor(const Physique& physique, WorldMotion& motion, const std::array<NodeId, 3>& joints, const Vec3& ahead,
              RigidTrack ends)
{
    RigidTrack uppers = motion[joints[0]];
    RigidTrack lowers = motion[joints[1]];
    for (int sample = 0; sample < motion.size(); ++sample) {
        if (const Rigid& end = motion[joints[2]][sample]; ends[sample].place != end.place) {
            const std::array<Rigid, 3> reached =
                reachedLimb({uppers[sample], lowers[sample], end},
                            bendDirection(physique, motion, joints, ahead, sample), ends[sample]);
            uppers[sample] = reached[0];
            lowers[sample] = reached[1];
            ends[sample] = reached[2];
        }
    }
    motion.replace({{joints[0], std::move(uppers)}, {joints[1], std::move(lowers)}, {joints[2], std::move(ends)}});
}

} // namespace keyarc
