#pragma once

#include "core/geometry/Filling.h"
#include "core/geometry/TriangleTree.h"

#include <set>

namespace keyarc {

/// A mesh in the XY plane, prepared for finding points in it.
class FlatMesh {
public:
    /// It must have a triangle.
    explicit FlatMesh(const Mesh& mesh);
    /// The same, made once for each mesh.
    [[nodiscard]] static std::shared_ptr<const FlatMesh> of(const std::shared_ptr<const Mesh>& mesh);

    [[nodiscard]] TriangleTree::Hit nearest(const Vec2& point) const
    {
        return m_tree.nearest({point.x(), point.y(), 0});
    }
    [[nodiscard]] const std::vector<std::uint32_t>& indices() const { return m_indices; }
    /// Whether only one triangle has this edge, which runs as that triangle winds.
    [[nodiscard]] bool isRim(std::uint32_t from, std::uint32_t to) const { return m_rim.contains({from, to}); }
    /// The vertices round each piece and each hole.
    [[nodiscard]] const std::vector<std::vector<std::uint32_t>>& loops() const { return m_loops; }
    [[nodiscard]] Vec2 point(std::uint32_t vertex) const { return m_positions.col(vertex).head<2>().cast<double>(); }
    [[nodiscard]] std::vector<Contour> contours() const;

private:
    Points m_positions;
    std::vector<std::uint32_t> m_indices;
    TriangleTree m_tree;
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_rim;
    std::vector<std::vector<std::uint32_t>> m_loops;
};

} // namespace keyarc
