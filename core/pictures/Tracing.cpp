#include "core/pictures/Tracing.h"

#include "core/base/Error.h"
#include "core/base/Memo.h"
#include "core/geometry/Delaunay.h"
#include "core/geometry/FlatMesh.h"
#include "core/geometry/Ray.h"
#include "core/pictures/ArtHost.h"

#include <polyclipping/clipper.hpp>
#include <ranges>

namespace keyarc {
namespace {

constexpr int clipperScale = 16; // Its integers, for each pixel.

Vec2 pointOf(const ClipperLib::IntPoint& point)
{
    return {double(point.X), double(point.Y)};
}

/// Douglas and Peucker's method. Adds the points after `first`, as far as `last`, which wraps round.
void addSimplified(const ClipperLib::Path& path, std::size_t first, std::size_t last, double slack,
                   ClipperLib::Path& kept)
{
    const auto distanceOf = [&](std::size_t at) {
        return distanceToSegment(pointOf(path[at]), pointOf(path[first]), pointOf(path[last % path.size()]));
    };
    const std::size_t farthest = std::ranges::max(std::views::iota(first, last), {}, distanceOf);
    if (distanceOf(farthest) <= slack) {
        kept.push_back(path[last % path.size()]);
    } else {
        addSimplified(path, first, farthest, slack, kept);
        addSimplified(path, farthest, last, slack, kept);
    }
}

Contour withShortSides(const ClipperLib::Path& path, double longest)
{
    Contour contour;
    for (std::size_t index = 0; index < path.size(); ++index) {
        const Vec2 from = pointOf(path[index]) / clipperScale;
        const Vec2 along = pointOf(path[(index + 1) % path.size()]) / clipperScale - from;
        const int pieces = static_cast<int>(std::ceil(along.norm() / longest));
        for (int piece = 0; piece < pieces; ++piece) {
            contour.emplace_back(from + along * piece / pieces);
        }
    }
    return contour;
}

bool isNear(const std::vector<Contour>& contours, const Vec2& point, const Vec2& size, double pixels)
{
    return std::ranges::any_of(contours, [&](const Contour& contour) {
        return std::ranges::any_of(contour,
                                   [&](const Vec2& at) { return (at - point).cwiseProduct(size).norm() < pixels; });
    });
}

} // namespace

AlphaMap::AlphaMap(const Raster& raster)
    : m_width(raster.width)
    , m_height(raster.height)
    , m_levels(raster.rgba.size() / 4)
{
    Eigen::AlignedBox2i used;
    int least = 255;
    const auto* pixel = reinterpret_cast<const std::uint8_t*>(raster.rgba.constData());
    for (int y = 0; y < m_height; ++y) {
        for (int x = 0; x < m_width; ++x, pixel += 4) {
            m_levels[std::size_t(y) * m_width + x] = pixel[3];
            least = std::min<int>(least, pixel[3]);
            pixel[3] > 0 ? void(used.extend(Eigen::Vector2i(x, y))) : void();
        }
    }
    m_solid = least > 0;
    m_used = used.isEmpty() ? QRect()
                            : QRect(QPoint(used.min().x(), used.min().y()), QPoint(used.max().x(), used.max().y()));
}

std::shared_ptr<const AlphaMap> AlphaMap::of(const std::shared_ptr<const Image>& picture)
{
    static Memo<Image, AlphaMap> made;
    return made.of(picture, [&]() -> std::shared_ptr<const AlphaMap> {
        if (portableExtensionOf(picture->bytes) == "jpeg") {
            return {};
        }
        try {
            const auto raster = rasterOf(picture->bytes);
            return std::make_shared<AlphaMap>(raster ? *raster : artHost().decode(*picture));
        } catch (const Error&) {
            return {};
        }
    });
}

int AlphaMap::at(const Vec2& point) const
{
    const auto x = static_cast<std::size_t>(std::clamp((point.x() + 0.5) * m_width, 0.0, m_width - 1.0));
    const auto y = static_cast<std::size_t>(std::clamp((0.5 - point.y()) * m_height, 0.0, m_height - 1.0));
    return m_levels[y * m_width + x];
}

std::vector<Contour> AlphaMap::outlineInCells(int cell, double longest) const
{
    using namespace ClipperLib;
    const auto boxOf = [](const QRect& rect) {
        const auto at = [](cInt x, cInt y) { return IntPoint(clipperScale * x, clipperScale * y); };
        const int right = rect.x() + rect.width();
        const int bottom = rect.y() + rect.height();
        return Path{at(rect.x(), rect.y()), at(right, rect.y()), at(right, bottom), at(rect.x(), bottom)};
    };
    Paths paths;
    for (int top = m_used.top(); top <= m_used.bottom(); top += cell) {
        std::vector<std::uint8_t> used(m_used.width() / cell + 2);
        for (int y = top; y < std::min(top + cell, m_height); ++y) {
            for (int x = 0; x < m_used.width(); ++x) {
                used[x / cell] |= m_levels[std::size_t(y) * m_width + m_used.x() + x];
            }
        }
        for (int column = 0, start = 0; column < std::ssize(used); ++column) {
            if (used[column] == 0 && column > start) {
                paths.push_back(boxOf({m_used.x() + start * cell, top, (column - start) * cell, cell}));
            }
            start = used[column] == 0 ? column + 1 : start;
        }
    }
    // It is grown by more than the simplifying can take back.
    const double slack = clipperScale * std::max(cell, 1) * 1.0;
    SimplifyPolygons(paths, pftNonZero);
    ClipperOffset offset;
    offset.AddPaths(paths, jtSquare, etClosedPolygon);
    offset.Execute(paths, slack + 0.5 * clipperScale);

    Clipper clipper(ioStrictlySimple);
    for (const Path& path : paths) {
        Path kept;
        addSimplified(path, 0, path.size(), slack, kept);
        clipper.AddPath(kept, ptSubject, true);
    }
    clipper.AddPath(boxOf(m_used), ptClip, true);
    clipper.Execute(ctIntersection, paths, pftPositive, pftNonZero);
    std::vector<Contour> contours;
    for (const Path& path : paths) {
        for (Vec2& point : contours.emplace_back(withShortSides(path, longest))) {
            point = {point.x() / m_width - 0.5, 0.5 - point.y() / m_height};
        }
    }
    return contours;
}

std::vector<Contour> AlphaMap::outline(int detail) const
{
    const double spacing = std::max(std::max(m_used.width(), m_used.height()) / double(detail), 4.0);
    // Speckled pictures are traced more loosely.
    for (int cell = std::max(static_cast<int>(spacing / 12), 1); !m_used.isNull(); cell *= 2) {
        std::vector<Contour> contours = outlineInCells(cell, spacing);
        std::size_t points = 0;
        std::ranges::for_each(contours, [&](const Contour& contour) { points += contour.size(); });
        if (points <= std::size_t{40} * detail + 100) {
            return contours;
        }
    }
    return {};
}

bool AlphaMap::isCutBy(const std::shared_ptr<const Mesh>& mesh) const
{
    constexpr int faint = 16;
    const std::vector<Contour> contours = FlatMesh::of(mesh)->contours();
    const int stride = 1 + std::max(m_used.width(), m_used.height()) / 150;
    for (int y = m_used.top(); y <= m_used.bottom(); y += stride) {
        for (int x = m_used.left(); x <= m_used.right(); x += stride) {
            if (const Vec2 point((x + 0.5) / m_width - 0.5, 0.5 - (y + 0.5) / m_height);
                at(point) > faint && !isWithin(contours, point)) {
                return true;
            }
        }
    }
    return false;
}

std::shared_ptr<const Mesh> tracedMesh(const AlphaMap& alpha, int detail)
{
    const std::vector<Contour> contours = alpha.outline(detail);
    if (contours.empty()) {
        return {};
    }
    const QRectF used = alpha.usedRect();
    const double spacing = std::max(std::max(used.width(), used.height()) / detail, 4.0);
    const double rise = spacing * std::sqrt(0.75);
    std::vector<Vec2> inner;
    for (int row = 1; row * rise < used.height(); ++row) {
        for (int column = 0; column * spacing < used.width(); ++column) {
            const Vec2 point((used.x() + (column + 0.5 + row % 2 / 2.0) * spacing) / alpha.size().x() - 0.5,
                             0.5 - (used.y() + row * rise) / alpha.size().y());
            isNear(contours, point, alpha.size(), 0.7 * spacing) ? void() : inner.push_back(point);
        }
    }
    return std::make_shared<Mesh>(pictureMesh(contours, inner, alpha.size()));
}

Mesh pictureMesh(std::vector<Contour> contours, std::vector<Vec2> inner, const Vec2& size)
{
    const auto toPixels = [&](Vec2& point) { point = point.cwiseProduct(size); };
    std::ranges::for_each(contours, [&](Contour& contour) { std::ranges::for_each(contour, toPixels); });
    std::ranges::for_each(inner, toPixels);
    Mesh mesh = conformingDelaunay(contours, inner);
    mesh.positions.topRows<2>().array().colwise() /= size.cast<float>().array();
    mesh.normals = Eigen::Vector3f::UnitZ().replicate(1, mesh.positions.cols());
    mesh.uvs = (Eigen::Vector2f(1, -1).asDiagonal() * mesh.positions.topRows<2>()).array() + 0.5F;
    return mesh;
}

} // namespace keyarc
