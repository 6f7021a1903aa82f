#pragma once

#include "core/scene/PropertyValues.h"

namespace keyarc {

/// Points along an outline's curve, in its own XY plane. A closed one does not repeat its first.
[[nodiscard]] std::vector<Vec2> outlineCurve(const PropertyValues& outline);

/// The outline's fill and stroke, as two parts. Recent shapes are cached, so a static outline keeps its mesh.
[[nodiscard]] std::shared_ptr<const Mesh> outlineMesh(const PropertyValues& outline, int divisions);

/// Moves the vertices of the outline shape `from` to the shape `to`. Each follows the nearest point of the curve.
[[nodiscard]] Points outlineMovedTo(const Points& vertices, const PropertyValues& from, const PropertyValues& to);

} // namespace keyarc
