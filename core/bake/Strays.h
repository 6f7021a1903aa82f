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

/// The largest distance between matching corners. Triangles are paired in order, since a format may renumber the
/// vertices or reverse the winding. Lines and points count too, if the copy has as many.
[[nodiscard]] Stray farthestCorner(const Surface& source, const Vec3& shift, const Surface& copy);

/// For surfaces that are triangulated differently: the largest distance from a corner or a triangle's centre on either
/// surface to the other, part by part. The copy has only those parts of `exported` that have triangles.
[[nodiscard]] double distanceBetween(const Surface& source, const Vec3& shift, const Surface& copy,
                                     const Mesh& exported);

} // namespace keyarc
