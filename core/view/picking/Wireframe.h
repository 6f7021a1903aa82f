#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// Two vertices for each edge of the part's triangles, once each, but for the diagonals of flat quadrilaterals.
[[nodiscard]] std::vector<std::uint32_t> wireframeOf(const Mesh& mesh, const MeshPart& part);

} // namespace keyarc
