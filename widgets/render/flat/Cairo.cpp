#include "widgets/render/flat/Cairo.h"

#include <bit>

namespace keyarc {
namespace {

using CairoSurface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

CairoSurface surfaceOver(const QImage& pixels)
{
    // Cairo has no surface of constant pixels, and bits() would copy shared ones.
    auto* bytes = std::bit_cast<uchar*>(pixels.constBits()); // NOLINT(bugprone-bitwise-pointer-cast)
    return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, pixels.width(), pixels.height(),
                                                static_cast<int>(pixels.bytesPerLine())),
            cairo_surface_destroy};
}

} // namespace

Patch2d::Patch2d(const QRect& place)
    : pixels(place.size().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied)
    , corner(place.topLeft())
{
    pixels.fill(0);
}

CairoContext contextOn(Patch2d& patch, cairo_antialias_t antialiasing)
{
    const CairoSurface surface = surfaceOver(patch.pixels);
    cairo_surface_set_device_offset(surface.get(), -patch.corner.x(), -patch.corner.y());
    CairoContext context(cairo_create(surface.get()), cairo_destroy);
    cairo_set_antialias(context.get(), antialiasing);
    return context;
}

CairoPattern patternOf(const QImage& pixels, const Affine2& toCanvas)
{
    CairoPattern pattern(cairo_pattern_create_for_surface(surfaceOver(pixels).get()), cairo_pattern_destroy);
    const cairo_matrix_t matrix = cairoMatrix(toCanvas.inverse());
    cairo_pattern_set_matrix(pattern.get(), &matrix);
    return pattern;
}

CairoPattern patternOf(const Patch2d& patch)
{
    return patternOf(patch.pixels, Affine2(Eigen::Translation2d(patch.corner.x(), patch.corner.y())));
}

bool isDrawable(const Affine2& map)
{
    return map.matrix().cwiseAbs().maxCoeff<Eigen::PropagateNaN>() < 1e12
        && std::abs(map.linear().determinant()) > std::max(1e-9 * map.linear().squaredNorm(), 1e-24);
}

cairo_matrix_t cairoMatrix(const Affine2& map)
{
    return {map(0, 0), map(1, 0), map(0, 1), map(1, 1), map(0, 2), map(1, 2)};
}

void traceFigure(cairo_t* context, const Figure& figure, const Affine2& toCanvas)
{
    constexpr double farthest = 2e6; // Cairo's coordinates have 23 bits of whole pixels.
    const auto placed = [&](const Vec2& point) -> Vec2 {
        return (toCanvas * point).cwiseMax(-farthest).cwiseMin(farthest);
    };
    cairo_new_path(context);
    for (const Subpath& subpath : figure) {
        for (int index = 0; index < subpath.segmentCount(); ++index) {
            Bezier curve = subpath.segment(index);
            const bool straight = curve[0] == curve[1] && curve[2] == curve[3];
            std::ranges::transform(curve, curve.begin(), placed);
            index == 0 ? cairo_move_to(context, curve[0].x(), curve[0].y()) : void();
            straight ? cairo_line_to(context, curve[3].x(), curve[3].y())
                     : cairo_curve_to(context, curve[1].x(), curve[1].y(), curve[2].x(), curve[2].y(), curve[3].x(),
                                      curve[3].y());
        }
        subpath.closed ? cairo_close_path(context) : void();
    }
}

void clipTo(cairo_t* context, const QRect& pixels)
{
    cairo_new_path(context);
    cairo_rectangle(context, pixels.x(), pixels.y(), pixels.width(), pixels.height());
    cairo_clip(context);
}

void setColor(cairo_t* context, const Vec3& color, double opacity)
{
    cairo_set_source_rgba(context, color.x(), color.y(), color.z(), opacity);
}

} // namespace keyarc
