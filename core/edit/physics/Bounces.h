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

/// How a thrown shape moves. It turns by `levelling` during its first arc, and after that about `axis`, in world space.
struct Tumble {
    Bounces bounces;
    double height = 0; ///< Of its origin at the start, above where that comes to rest. It is negative under the floor.
    Quat levelling = Quat::Identity();
    Vec3 axis = Vec3::Zero();
    std::vector<Key> degrees;

    [[nodiscard]] Quat turnAt(double frame) const;
};

/// `points` are the shape's, from its origin, and `axes` its own, both in world space. `clearance` is the origin's
/// height above the floor. A round shape rolls. Any other turns only in the air, by as much as lands it on a broad side
/// and clears the floor.
[[nodiscard]] Tumble tumbleOf(const Eigen::Matrix3Xd& points, std::span<const Vec3> axes, double clearance,
                              double gravity, double fps, const Throw& settings);

} // namespace keyarc
