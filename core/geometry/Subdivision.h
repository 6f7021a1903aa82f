#pragma once

#include "core/geometry/Mesh.h"

namespace keyarc {

/// The same surface, with its edges halved until none is longer than `longest` after `linear`. The mesh must be of one
/// part, with normals and UVs and nothing else, as the primitives are.
[[nodiscard]] Mesh subdivided(Mesh mesh, const Mat3& linear, double longest);

} // namespace keyarc
