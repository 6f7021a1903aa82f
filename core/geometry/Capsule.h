#pragma once

#include "core/geometry/Types.h"

namespace keyarc {

/// The points within `radius` of a line segment, its axis.
struct Capsule {
    Vec3 start = Vec3::Zero();
    Vec3 end = Vec3::Zero();
    double radius = 0;

    /// The point of its axis that is nearest a point, or nearest a segment.
    [[nodiscard]] Vec3 nearestTo(const Vec3& point) const;
    [[nodiscard]] Vec3 nearestTo(const Capsule& other) const;
    /// The gap between their surfaces. It is negative where they overlap.
    [[nodiscard]] double gapTo(const Capsule& other) const;
};

} // namespace keyarc
