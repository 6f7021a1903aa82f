#pragma once

#include "core/base/Progress.h"
#include "core/geometry/Mesh.h"

#include <span>

namespace keyarc {

/// A mesh with the vertices that share a place joined, so that seams in its normals and UVs do not tear.
struct Welded {
    explicit Welded(const Mesh& mesh);

    std::vector<int> pointOf; ///< For each vertex.
    std::vector<int> first;   ///< For each point, one of its vertices.
    std::vector<std::vector<int>> neighbours;
};

/// A stretch of bone, and the index in a skin of the joint that turns it.
struct BoneLine {
    int joint = 0;
    Vec3 from;
    Vec3 to;
};

/// Gives each vertex up to four smooth weights, by letting heat from the nearest bone spread over the surface (Baran
/// and Popović 2007). `points` are the vertices in the bones' space. There must be a bone.
void assignWeights(Mesh& mesh, const Eigen::Matrix3Xd& points, std::span<const BoneLine> bones, Progress& progress);

[[nodiscard]] float weightOf(const Mesh& mesh, Eigen::Index vertex, int joint);
/// The vertex's other joints share the rest in proportion or, if it has no other, `heir` takes it.
void setWeight(Mesh& mesh, Eigen::Index vertex, int joint, float weight, int heir);

} // namespace keyarc
