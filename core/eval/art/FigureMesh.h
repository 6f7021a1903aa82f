#pragma once

#include "core/eval/art/Figures.h"

namespace keyarc {

/// Whether the node's mesh is made from its curves. A plain rectangle or ellipse has its type's, and a bound shape its
/// own.
[[nodiscard]] bool isTessellated(const Node& node, const PropertyValues& values);

/// The shape's fill and stroke, as two parts. Recent shapes are cached, so a static one keeps its mesh.
[[nodiscard]] std::shared_ptr<const Mesh> figureMesh(const Node& node, const PropertyValues& values, int divisions);

/// Moves the vertices of the node's mesh for `from` to its shape for `to`. Each follows the nearest point of the curve.
[[nodiscard]] Points figureMovedTo(const Points& vertices, const Node& node, const PropertyValues& from,
                                   const PropertyValues& to);

} // namespace keyarc
