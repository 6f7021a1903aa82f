#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// Some triangles of a mesh's own vertices.
struct Triangles {
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;
};

/// Roughly so many triangles, for a draft. They are spread evenly, even where the mesh is flat, so that they bend as it
/// does. Seams stay shut, and surfaces that only touch stay apart.
[[nodiscard]] Triangles coarsened(const Mesh& mesh, int wanted);

} // namespace keyarc
