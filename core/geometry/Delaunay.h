#pragma once

#include "core/geometry/Filling.h"

namespace keyarc {

/// Triangulates what lies within an odd number of the contours, with well-shaped triangles that also have the `inner`
/// points as corners. A side is halved where it would not be an edge. Returns a mesh in XY. Its time grows with the
/// square of the points. Throws Error if contours cross.
[[nodiscard]] Mesh conformingDelaunay(const std::vector<Contour>& contours, std::span<const Vec2> inner);

/// By the even-odd rule.
[[nodiscard]] bool isWithin(const std::vector<Contour>& contours, const Vec2& point);

} // namespace keyarc
