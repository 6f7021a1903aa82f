#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// A closed polygon in the plane, filled by the non-zero winding rule.
using Contour = std::vector<Vec2>;

/// Contours whose inside is all that lies within width / 2 of a line, with round joins and ends.
[[nodiscard]] std::vector<Contour> strokeOf(std::vector<Vec2> line, bool closed, double width);

/// Triangulates an outline in XY, as two parts: the fill minus the stroke, and the stroke. No triangles overlap, so
/// opacity is even, and there are no T-junctions, so it bends without cracks. The contours may cross themselves. With
/// `divisions` above 1, the inside is also cut into that many rows and columns.
[[nodiscard]] Mesh filledMesh(const Contour& fill, const std::vector<Contour>& stroke, int divisions);

} // namespace keyarc
