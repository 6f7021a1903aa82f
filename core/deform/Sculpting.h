#pragma once

#include "core/deform/Deform.h"
#include "core/deform/Weights.h"

namespace keyarc {

/// For each vertex, from 1 on the chosen ones to 0 at `radius` from the nearest of them. It spreads only over the
/// surface, so a finger does not take the next one along. `points` are the vertices in the radius's space.
[[nodiscard]] std::vector<double> softWeights(const Welded& welded, const Eigen::Matrix3Xd& points,
                                              std::span<const int> chosen, double radius);

/// Turns a mesh's normals as far as the triangles round them turn, which keeps its hard edges hard and its seams
/// smooth. The mesh must outlive it.
class NormalTurner {
public:
    NormalTurner(const Mesh& mesh, const Welded& welded, Vertices from);
    /// Empty if `from` had none.
    [[nodiscard]] Points normalsAt(const Points& positions) const;

private:
    /// In the column of each group's first vertex.
    [[nodiscard]] Points facing(const Points& positions) const;

    const Mesh& m_mesh;
    Vertices m_from;
    std::vector<int> m_groups; ///< For each vertex, the first that shares its place and its normal.
    Points m_facing;
};

} // namespace keyarc
