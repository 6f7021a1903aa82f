#pragma once

#include "core/scene/PropertyValues.h"

namespace keyarc {

/// Points along an outline's curve, in its own XY plane. A closed one does not repeat its first.
[[nodiscard]] std::vector<Vec2> outlineCurve(const PropertyValues& outline);

/// Its fill and its stroke, as two parts. Recent shapes are remembered, so a still outline keeps its mesh.
[[nodiscard]] std::shared_ptr<const Mesh> outlineMesh(const PropertyValues& outline, int divisions);

} // namespace keyarc
