#include "widgets/render/flat/PicturePainting.h"

#include "core/base/Error.h"
#include "core/base/Memo.h"
#include "core/io/Packing.h"
#include "widgets/render/Images.h"

namespace keyarc {
namespace {

/// Premultiplied, each half the size of the last.
using Mipmaps = std::vector<QImage>;

std::shared_ptr<const Mipmaps> mipmapsOf(const std::shared_ptr<const Image>& picture)
{
    static const auto white = [] {
        QImage pixel(1, 1, QImage::Format_ARGB32_Premultiplied);
        pixel.fill(Qt::white);
        return std::make_shared<const Mipmaps>(1, pixel);
    }();
    static Memo<Image, Mipmaps> known;
    return !picture ? white : known.of(picture, [&]() -> std::shared_ptr<const Mipmaps> {
        try {
            Mipmaps levels{decodeImage(packed(*picture)).convertToFormat(QImage::Format_ARGB32_Premultiplied)};
            while (levels.back().size() != QSize(1, 1)) {
                const QSize half((levels.back().width() + 1) / 2, (levels.back().height() + 1) / 2);
                levels.push_back(levels.back().scaled(half, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
            }
            return std::make_shared<Mipmaps>(std::move(levels));
        } catch (const Error& error) {
            qWarning("%s", error.what());
            return white;
        }
    });
}

/// From the pixels of a level to the unit box of the mesh.
Affine2 texelsToMesh(const QImage& level)
{
    return Eigen::Translation2d(-0.5, 0.5) * Eigen::Scaling(1.0 / level.width(), -1.0 / level.height());
}

/// The smallest that has a texel for each pixel.
const QImage& levelFor(const Mipmaps& levels, const Affine2& meshToCanvas)
{
    const double scale = stretchingOf((meshToCanvas * texelsToMesh(levels.front())).linear()).scale.x();
    return levels[std::size_t(std::clamp(-std::log2(scale + 1e-30), 0.0, double(levels.size() - 1)))];
}

/// Whether the mesh shows the picture where it lies, without stretching any of it.
bool isLaidFlat(const Mesh& mesh)
{
    return mesh.uvs.cols() != mesh.positions.cols()
        || ((Eigen::Vector2f(1, -1).asDiagonal() * mesh.positions.topRows<2>()).array() + 0.5F - mesh.uvs.array())
               .isZero(1e-4F);
}

/// Mixes two channels of each pixel at a time. `share` is of the second, out of 256.
QRgb mixed(QRgb first, QRgb second, unsigned share)
{
    constexpr unsigned mask = 0x00ff00ff;
    const auto half = [&](unsigned a, unsigned b) {
        return (a & mask) * (256 - share) + (b & mask) * share + 0x800080;
    };
    return (half(first, second) >> 8 & mask) | (half(first >> 8, second >> 8) & ~mask);
}

/// Fills triangles with a picture. Cairo can only map a picture by one matrix, and would leave seams between them.
class TriangleFiller {
public:
    TriangleFiller(Patch2d& patch, const QImage& picture, const ArtView& view, const Vec3& tint)
        : m_place(patch.corner, patch.pixels.size())
        , m_pixels(reinterpret_cast<QRgb*>(patch.pixels.bits()))
        , m_texels(reinterpret_cast<const QRgb*>(picture.constBits()))
        , m_size(picture.width(), picture.height())
        , m_view(view)
        , m_tint(tint)
    {
    }

    /// `rim` says of the side from each corner to the next whether it is an edge of the mesh, and so is smoothed.
    void fill(const std::array<Vec2, 3>& corners, const std::array<Vec2, 3>& uvs, const std::array<bool, 3>& rim)
    {
        Mat2 sides;
        sides << corners[1] - corners[0], corners[2] - corners[0];
        if (!(std::abs(sides.determinant()) > 1e-9)) {
            return;
        }
        Affine2 toTexels = Affine2::Identity();
        toTexels.linear() << uvs[1] - uvs[0], uvs[2] - uvs[0];
        toTexels.translation() = uvs[0];
        toTexels = Eigen::Translation2d(-0.5, -0.5) * Eigen::Scaling(Vec2(m_size.cast<double>())) * toTexels
            * Affine2(Mat2(sides.inverse())) * Eigen::Translation2d(m_view.jitter - corners[0]);

        Box2 box;
        std::array<Side, 3> edges;
        for (int index = 0; index < 3; ++index) {
            box.extend(corners[index]);
            edges[index] = sideOf(corners[index], corners[(index + 1) % 3], sides.determinant() > 0);
            edges[index].soft = rim[index] && m_view.antialiasing != CAIRO_ANTIALIAS_NONE;
        }
        const QRectF whole(QPointF(box.min().x() - 1, box.min().y() - 1),
                           QPointF(box.max().x() + 1, box.max().y() + 1));
        const QRect rows = (whole & QRectF(m_place)).toAlignedRect();
        for (int y = rows.top(); y <= rows.bottom(); ++y) {
            fillRow(y, rows.left(), rows.right() + 1, edges, toTexels);
        }
    }

private:
    struct Side {
        Vec3 line; ///< Gives the distance inward.
        bool soft = false;
    };

    /// Two triangles get exactly opposite lines for the side that they share, so each pixel falls in just one.
    static Side sideOf(const Vec2& from, const Vec2& to, bool positive)
    {
        const bool swapped = std::pair(to.x(), to.y()) < std::pair(from.x(), from.y());
        const Vec2& first = swapped ? to : from;
        const Vec2 along = ((swapped ? from : to) - first).normalized();
        const Vec2 normal(-along.y(), along.x());
        return {Vec3(normal.x(), normal.y(), -normal.dot(first)) * (swapped == positive ? -1 : 1)};
    }

    void fillRow(int y, double left, double right, const std::array<Side, 3>& sides, const Affine2& toTexels)
    {
        for (const auto& [line, soft] : sides) {
            const double atZero = line.y() * (y + 0.5) + line.z() + (soft ? 0.5 : 0);
            if (line.x() == 0) {
                right = atZero > 0 || (atZero == 0 && line.y() > 0) ? right : left;
            } else if (const double crossing = std::ceil(-atZero / line.x() - 0.5); line.x() > 0) {
                left = std::max(left, crossing);
            } else {
                right = std::min(right, crossing);
            }
        }
        QRgb* row = m_pixels + std::ptrdiff_t(y - m_place.y()) * m_place.width();
        for (int x = left < right ? int(left) : 0; left < right && x < right; ++x) {
            const Vec2 centre(x + 0.5, y + 0.5);
            QRgb color = sampleAt(toTexels * centre);
            for (const auto& [line, soft] : sides) {
                if (const double cover = soft ? line.dot(centre.homogeneous()) + 0.5 : 1; cover < 1) {
                    color = mixed(0, color, unsigned(256 * std::max(cover, 0.0)));
                }
            }
            QRgb& pixel = row[x - m_place.x()];
            pixel = color + (pixel == 0 ? 0 : mixed(pixel, 0, std::min(qAlpha(color) + 1, 256)));
        }
    }

    [[nodiscard]] QRgb sampleAt(const Vec2& place) const
    {
        const Eigen::Array2i last = m_size.array() - 1;
        const Eigen::Array2i fixed = (256 * place.array().max(0).min(last.cast<double>()) + 0.5).cast<int>();
        const Eigen::Array2i texel = fixed / 256;
        const QRgb* upper = m_texels + std::ptrdiff_t(texel.y()) * m_size.x() + texel.x();
        const QRgb* lower = upper + (texel.y() < last.y() ? m_size.x() : 0);
        const int next = texel.x() < last.x() ? 1 : 0;
        const QRgb color = mixed(mixed(*upper, upper[next], fixed.x() % 256),
                                 mixed(*lower, lower[next], fixed.x() % 256), fixed.y() % 256);
        return m_tinted ? qRgba(qRound(qRed(color) * m_tint.x()), qRound(qGreen(color) * m_tint.y()),
                                qRound(qBlue(color) * m_tint.z()), qAlpha(color))
                        : color;
    }

    QRect m_place;
    QRgb* m_pixels;
    const QRgb* m_texels;
    Eigen::Vector2i m_size;
    const ArtView& m_view;
    Vec3 m_tint;
    bool m_tinted = m_tint != Vec3::Ones();
};

Patch2d filledTriangles(const PlacedArt& art, const QImage& picture, const ArtView& view, const Vec3& tint)
{
    Patch2d patch(art.box);
    TriangleFiller filler(patch, picture, view, tint);
    const Mesh& mesh = *art.mesh;
    const auto flat = FlatMesh::of(art.mesh);
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        std::array<Vec2, 3> corners;
        std::array<Vec2, 3> uvs;
        std::array<bool, 3> rim{};
        for (int corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = mesh.indices[first + corner];
            const Vec2 rest = flat->point(vertex);
            corners[corner] = art.warp ? Vec2(art.warp->vertices().col(vertex)) : Vec2(art.meshToCanvas * rest);
            uvs[corner] = vertex < mesh.uvs.cols() ? Vec2(mesh.uvs.col(vertex).cast<double>())
                                                   : Vec2(0.5 + rest.x(), 0.5 - rest.y());
            rim[corner] = flat->isRim(vertex, mesh.indices[first + (corner + 1) % 3]);
        }
        filler.fill(corners, uvs, rim);
    }
    return patch;
}

} // namespace

void paintPicture(cairo_t* context, const PlacedArt& art, const NodePose& node, const ArtView& view, double opacity)
{
    if (art.mesh->indices.empty()) {
        return;
    }
    const auto levels = mipmapsOf(node.node->image);
    const QImage& level = levelFor(*levels, art.meshToCanvas);
    const Affine2 toCanvas = Eigen::Translation2d(-view.jitter) * art.meshToCanvas * texelsToMesh(level);
    const Vec3 tint = node.values.vector(Property::Color).cwiseMax(0).cwiseMin(1);
    const Vec2 scale = stretchingOf(toCanvas.linear()).scale;
    // Pixman's 16 bits before the point, and 16 after it, are too few for greater or smaller scales.
    const bool inRange = scale.x() < 32 && scale.y() > 0.1 && isDrawable(toCanvas);

    cairo_save(context);
    if (art.warp || !inRange || tint != Vec3::Ones() || !isLaidFlat(*art.mesh)) {
        const Patch2d patch = filledTriangles(art, level, view, tint);
        cairo_set_source(context, patternOf(patch).get());
        cairo_paint_with_alpha(context, opacity);
    } else {
        Figure edge;
        for (const Contour& contour : FlatMesh::of(art.mesh)->contours()) {
            edge.push_back(polyline(contour, true));
        }
        const CairoPattern pattern = patternOf(level, toCanvas);
        cairo_pattern_set_extend(pattern.get(), CAIRO_EXTEND_PAD);
        cairo_pattern_set_filter(pattern.get(), view.lean ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_GOOD);
        cairo_set_source(context, pattern.get());
        cairo_set_fill_rule(context, CAIRO_FILL_RULE_WINDING);
        traceFigure(context, edge, art.meshToCanvas);
        if (opacity < 1) {
            cairo_clip(context);
            cairo_paint_with_alpha(context, opacity);
        } else {
            cairo_fill(context);
        }
    }
    cairo_restore(context);
}

} // namespace keyarc
