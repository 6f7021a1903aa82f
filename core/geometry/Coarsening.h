#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// A set of triangles that index an existing mesh's vertices.
struct Triangles {
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;
};

/// Decimates a mesh to roughly `wanted` triangles, for a viewport draft. Vertices are clustered on an even grid, even
/// where the mesh is flat, since a simplifier that kept only the rest shape would leave a straight tube nothing to bend
/// with. Seams stay closed, and surfaces that only touch are not merged.
[[nodiscard]] Triangles coarsened(const Mesh& mesh, int wanted);

} // namespace keyarc
