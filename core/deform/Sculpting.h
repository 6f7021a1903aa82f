#pragma once

#include "core/deform/Deform.h"
#include "core/deform/Weights.h"

namespace keyarc {

/// Soft selection weights for each vertex, from 1 on the `chosen` vertices to 0 at `radius` from the nearest of them.
/// They spread only along edges, so selecting one finger does not affect the next. `points` are the vertex positions in
/// the space in which `radius` is measured.
[[nodiscard]] std::vector<double> softWeights(const Welded& welded, const Eigen::Matrix3Xd& points,
                                              std::span<const int> chosen, double radius);

/// Rotates each normal of a mesh as the triangles round it rotate, which keeps hard edges hard and seams smooth. The
/// mesh must outlive this object.
class NormalTurner {
public:
    NormalTurner(const Mesh& mesh, const Welded& welded, Vertices from);
    /// Empty if `from` had none.
    [[nodiscard]] Points normalsAt(const Points& positions) const;

private:
    /// The area-weighted face normal of each group, in the column of the group's first vertex.
    [[nodiscard]] Points facing(const Points& positions) const;

    const Mesh& m_mesh;
    Vertices m_from;
    std::vector<int> m_groups; ///< For each vertex, the first vertex that shares its position and its normal.
    Points m_facing;
};

} // namespace keyarc
