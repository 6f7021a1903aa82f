#pragma once

#include "core/humanoid/Physique.h"

namespace keyarc {

/// The direction in which a knee or an elbow points, across the line of its limb. Where the limb is straight or bent
/// backward, the upper bone's axes decide. `ahead` is that direction in a T-pose.
[[nodiscard]] Vec3 bendDirection(const Physique& physique, const WorldMotion& motion,
                                 const std::array<NodeId, 3>& joints, const Vec3& ahead, int sample);

/// A limb's three joints in the world, bent toward `bend` so that the last is at `end`, or as near as it can come.
[[nodiscard]] std::array<Rigid, 3> reachedLimb(const std::array<Rigid, 3>& joints, const Vec3& bend, const Rigid& end);

/// Bends the limb so that its end takes these transforms, or comes as near as it can.
void reachFor(const Physique& physique, WorldMotion& motion, const std::array<NodeId, 3>& joints, const Vec3& ahead,
              RigidTrack ends);

/// The lengths of a limb's two bones.
struct LimbLengths {
    double upper = 0;
    double lower = 0;

    explicit LimbLengths(const std::array<Vec3, 3>& joints);
    LimbLengths(const WorldMotion& motion, const std::array<NodeId, 3>& joints, int sample);
    /// The distance from top to end, when the middle joint is bent this many degrees from straight.
    [[nodiscard]] double spanAt(double degrees) const;
    [[nodiscard]] double degreesAt(double span) const;
    /// How far the middle joint is along the line from top to end (x), and off it (y).
    [[nodiscard]] Vec2 middleAt(double span) const;
};

/// How far `top` must sink to be within `reach` of `end`; 0 if it is so already.
[[nodiscard]] double dropToReach(const Vec3& top, const Vec3& end, double reach);

} // namespace keyarc
