#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// Two vertex indices for each distinct edge of the part's triangles, except the diagonals of flat quadrilaterals.
[[nodiscard]] std::vector<std::uint32_t> wireframeOf(const Mesh& mesh, const MeshPart& part);

} // namespace keyarc
