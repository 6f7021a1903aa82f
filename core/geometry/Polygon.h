#pragma once

#include "core/geometry/Types.h"

#include <span>
#include <vector>

namespace keyarc {

/// Ear clipping takes time quadratic in the number of corners.
constexpr int mostConcaveCorners = 10'000;

/// Cuts a roughly flat polygon into triangles that wind as it does: three indices into `corners` for each. A convex one
/// becomes a fan from its first corner. Throws Error if a concave one has too many corners.
[[nodiscard]] std::vector<int> triangulate(std::span<const Vec3> corners);

/// The corners of the convex hull, anticlockwise. Points on one line give its two ends.
[[nodiscard]] std::vector<Vec2> convexHull(std::vector<Vec2> points);
/// How far a point lies outside a convexHull(), which must not be empty.
[[nodiscard]] double distanceToHull(std::span<const Vec2> hull, const Vec2& point);

} // namespace keyarc
