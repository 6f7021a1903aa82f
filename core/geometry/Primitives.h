#pragma once

#include "core/geometry/Mesh.h"

/// Each fills -0.5..0.5. Solids stand along Y; flat shapes lie in XY.
///
/// `divisions` is 1 for the fewest vertices that give the shape. Higher values are for deforming: a solid gets that
/// many cells a side, and a flat shape twice as many.
namespace keyarc::primitives {

[[nodiscard]] Mesh cube(int divisions);
[[nodiscard]] Mesh sphere(int divisions);
[[nodiscard]] Mesh cylinder(int divisions);
[[nodiscard]] Mesh cone(int divisions);
/// Its vertices run in rows from the bottom left.
[[nodiscard]] Mesh rectangle(int divisions);
[[nodiscard]] Mesh ellipse(int divisions);

} // namespace keyarc::primitives
