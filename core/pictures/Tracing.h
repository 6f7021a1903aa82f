#pragma once

#include "core/geometry/Filling.h"
#include "core/pictures/PictureBytes.h"

#include <QRect>

/// Where a picture is opaque. Points and meshes lie in the picture's unit box, which has Y up.
namespace keyarc {

class AlphaMap {
public:
    explicit AlphaMap(const Raster& raster);
    /// Made once for each picture. Null if the picture cannot be decoded, or is of a kind that has no alpha.
    [[nodiscard]] static std::shared_ptr<const AlphaMap> of(const std::shared_ptr<const Image>& picture);

    [[nodiscard]] Vec2 size() const { return {m_width, m_height}; }
    /// From 0 to 255.
    [[nodiscard]] int at(const Vec2& point) const;
    /// The pixels that are not clear; null if there are none.
    [[nodiscard]] QRect usedRect() const { return m_used; }
    [[nodiscard]] bool isSolid() const { return m_solid; }

    /// Few contours round all that is not clear. `detail` is how many triangles are to span the longer side.
    [[nodiscard]] std::vector<Contour> outline(int detail) const;
    /// Whether the mesh leaves out any of what can be seen.
    [[nodiscard]] bool isCutBy(const std::shared_ptr<const Mesh>& mesh) const;

private:
    [[nodiscard]] std::vector<Contour> outlineInCells(int cell, double longest) const;

    int m_width;
    int m_height;
    std::vector<std::uint8_t> m_levels;
    QRect m_used;
    bool m_solid;
};

constexpr int usualTracedDetail = 16;

/// A mesh that covers all that is not clear, with even triangles that bend well. Null if all is clear.
[[nodiscard]] std::shared_ptr<const Mesh> tracedMesh(const AlphaMap& alpha, int detail = usualTracedDetail);

/// Triangulates contours and points, well for a picture of this size, and gives the vertices their UVs. Throws Error.
[[nodiscard]] Mesh pictureMesh(std::vector<Contour> contours, std::vector<Vec2> inner, const Vec2& size);

} // namespace keyarc
