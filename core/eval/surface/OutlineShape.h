#pragma once

#include "core/scene/PropertyValues.h"

namespace keyarc {

/// Points along an outline's curve, in its own XY plane. A closed one does not repeat its first.
[[nodiscard]] std::vector<Vec2> outlineCurve(const PropertyValues& outline);

/// Its fill and its stroke, as two parts. Recent shapes are remembered, so a still outline keeps its mesh.
[[nodiscard]] std::shared_ptr<const Mesh> outlineMesh(const PropertyValues& outline, int divisions);

/// The vertices of one shape of an outline, each moved as the nearest point of its curve is in another.
[[nodiscard]] Points outlineMovedTo(const Points& vertices, const PropertyValues& from, const PropertyValues& to);

} // namespace keyarc
