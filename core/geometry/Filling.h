#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// A closed polygon in the plane.
using Contour = std::vector<Vec2>;

enum class FillRule { NonZero, EvenOdd };

/// Triangulates an outline in XY, as two parts: the fill minus the stroke, and the stroke. No triangles overlap, so
/// opacity is even, and there are no T-junctions, so it bends without cracks. The contours may cross themselves, and
/// `rule` is that of the fill. With
/// `divisions` above 1, the inside is also cut into that many rows and columns.
[[nodiscard]] Mesh filledMesh(const std::vector<Contour>& fill, FillRule rule, const std::vector<Contour>& stroke,
                              int divisions);

} // namespace keyarc
