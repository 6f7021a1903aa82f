#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

struct Throw {
    Vec3 velocity = Vec3::Zero(); ///< Units a second, in world space.
    double bounce = 0.6;          ///< The share of its vertical speed that it keeps at each contact.
    double carry = 0.75;          ///< Likewise of its speed along the floor.
    bool rolls = true;
};

/// Frames count from the throw. Heights are above the resting height, and distances along the floor.
struct Bounces {
    std::vector<Key> heights;
    std::vector<Key> distances;
    int contacts = 0;
};

/// Speeds are in units a frame, and gravity in units a frame squared. Times are rounded to whole frames, and each arc
/// then gets the height that gravity gives it in that time.
[[nodiscard]] Bounces bouncesOf(double height, Vec2 speed, double gravity, const Throw& settings);

/// The degrees by which a thrown shape has turned. `outline` is its points about its origin, with X the way that it
/// goes and Y up. A round one rolls. Any other turns only in the air, by as much as lands it flat and clears the floor.
[[nodiscard]] std::vector<Key> turnsOf(const Bounces& bounces, const Eigen::Matrix2Xd& outline);

} // namespace keyarc
