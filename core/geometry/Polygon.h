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

} // namespace keyarc
