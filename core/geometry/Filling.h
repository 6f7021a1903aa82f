#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// A closed line in the plane. Its inside is where it winds round a point at all.
using Contour = std::vector<Vec2>;

/// Contours whose inside is all that lies within width / 2 of a line, with round joins and ends.
[[nodiscard]] std::vector<Contour> strokeOf(std::vector<Vec2> line, bool closed, double width);

/// Triangles in XY: one part for what the stroke leaves of the fill, and one for the stroke. None overlaps another, so
/// the whole fades evenly, and they meet corner to corner, so it bends without cracks. The contours may cross
/// themselves. With `divisions` above 1, the inside is also cut into that many rows and columns.
[[nodiscard]] Mesh filledMesh(const Contour& fill, const std::vector<Contour>& stroke, int divisions);

} // namespace keyarc
