#pragma once

#include "core/geometry/Mesh.h"

/// Each fills -0.5..0.5. Solids stand along Y; flat shapes lie in XY.
namespace keyarc::primitives {

[[nodiscard]] Mesh cube();
[[nodiscard]] Mesh sphere();
[[nodiscard]] Mesh cylinder();
[[nodiscard]] Mesh cone();
[[nodiscard]] Mesh rectangle();
[[nodiscard]] Mesh ellipse();

} // namespace keyarc::primitives
