#pragma once

#include "core/geometry/Mesh.h"

#include <span>

namespace keyarc {

/// The parts of a mesh that deformers change.
struct Vertices {
    Points positions;
    Points normals; ///< May be empty. Not unit length.
};

constexpr Eigen::Index verticesWorthAThread = 1024;

/// The mesh's vertices, plus each morph target times its weight. A target costs only as much as it moves.
[[nodiscard]] Vertices morphed(const std::shared_ptr<const Mesh>& mesh, std::span<const double> weights);

/// Linear blend skinning. `palette` takes mesh space to the result's space, for each joint.
[[nodiscard]] Vertices skinned(const Points& positions, const Points& normals, const Mesh& mesh,
                               std::span<const Affine> palette);

/// Dual quaternion skinning (Kavan and others 2008), after each vertex is stretched by a linear blend of its joints'
/// scale and shear. A mesh with a dualShareAttribute mixes it with skinned().
[[nodiscard]] Vertices dualQuaternionSkinned(const Points& positions, const Points& normals, const Mesh& mesh,
                                             std::span<const Affine> palette);

} // namespace keyarc
