#pragma once

#include "core/eval/surface/Surface.h"

/// How far an exported surface lies from its source, in world space. `shift` is added to the source.
namespace keyarc {

/// An error of one node, or of one vertex of its mesh.
struct Stray {
    double amount = -1;
    int node = 0;
    Eigen::Index vertex = -1;

    void keepLarger(const Stray& other)
    {
        if (!(other.amount <= amount)) {
            *this = {std::isnan(other.amount) ? HUGE_VAL : other.amount, other.node, other.vertex};
        }
    }
};

/// Triangle by triangle, since a format may number the vertices anew, or wind them the other way. Lines and points
/// count too, if the copy has as many.
[[nodiscard]] Stray farthestCorner(const Surface& source, const Vec3& shift, const Surface& copy);

/// For surfaces whose triangles differ: the farthest that a corner or a triangle's middle of either lies from the
/// other, part by part. The copy has those parts of `exported` that have triangles.
[[nodiscard]] double distanceBetween(const Surface& source, const Vec3& shift, const Surface& copy,
                                     const Mesh& exported);

} // namespace keyarc
