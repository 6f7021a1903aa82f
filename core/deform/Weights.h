#pragma once

#include "core/base/Progress.h"
#include "core/geometry/Mesh.h"

#include <span>

namespace keyarc {

/// A mesh's connectivity with coincident vertices merged into points, so that seams in its normals and UVs do not tear.
struct Welded {
    explicit Welded(const Mesh& mesh);

    std::vector<int> pointOf; ///< For each vertex.
    std::vector<int> first;   ///< For each point, one of its vertices.
    std::vector<std::vector<int>> neighbours;
};

/// A bone as a line segment, with the skin's index of the joint that rotates it.
struct BoneLine {
    int joint = 0;
    Vec3 from;
    Vec3 to;
};

/// Gives each vertex up to four smooth weights, by letting heat from the nearest bone spread over the surface (Baran
/// and Popović 2007). `points` are the vertices in the bones' space. There must be a bone.
void assignWeights(Mesh& mesh, const Eigen::Matrix3Xd& points, std::span<const BoneLine> bones, Progress& progress);

[[nodiscard]] float weightOf(const Mesh& mesh, Eigen::Index vertex, int joint);
/// Sets one joint's weight on a vertex. The vertex's other joints share the remainder in proportion; if it has no
/// others, the joint `heir` takes the remainder.
void setWeight(Mesh& mesh, Eigen::Index vertex, int joint, float weight, int heir);

} // namespace keyarc
