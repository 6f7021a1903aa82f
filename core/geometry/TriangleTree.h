#pragma once

#include "core/geometry/Mesh.h"
#include "core/geometry/Ray.h"

namespace keyarc {

/// A bounding volume hierarchy for nearest-point and ray queries on a mesh.
class TriangleTree {
public:
    struct Hit {
        int first = 0; ///< The offset of the triangle's first index.
        Vec3 shares;   ///< Barycentric coordinates.
        Vec3 point;
    };

    /// There must be a triangle. Both arrays must outlive the tree.
    TriangleTree(const Points& positions, const std::vector<std::uint32_t>& indices);
    ~TriangleTree();

    [[nodiscard]] Hit nearest(const Vec3& point) const;
    /// A ray through an edge or a corner does not slip between triangles.
    [[nodiscard]] std::optional<Hit> firstAlong(const Ray& ray) const;

private:
    struct Boxes;

    [[nodiscard]] Mat3 cornersOf(int first) const;
    [[nodiscard]] Hit nearestOn(int first, const Vec3& point) const;

    const Points& m_positions;
    const std::vector<std::uint32_t>& m_indices;
    std::unique_ptr<Boxes> m_boxes;
    double m_slack;
};

} // namespace keyarc
