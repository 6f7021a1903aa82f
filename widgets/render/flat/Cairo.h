#pragma once

#include "core/geometry/Figure.h"

#include <QImage>
#include <cairo.h>

/// Cairo in Keyarc's own types. User space is always the canvas's pixels, since one singular matrix would stop Cairo
/// from drawing anything more.
namespace keyarc {

using CairoContext = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;
using CairoPattern = std::unique_ptr<cairo_pattern_t, decltype(&cairo_pattern_destroy)>;

/// Premultiplied pixels that lie somewhere on a canvas.
struct Patch2d {
    Patch2d() = default;
    /// Clear pixels.
    explicit Patch2d(const QRect& place);

    QImage pixels;
    QPoint corner;
};

/// Draws on the patch, which must outlive it, in the canvas's coordinates.
[[nodiscard]] CairoContext contextOn(Patch2d& patch, cairo_antialias_t antialiasing);
/// The pixels must outlive it.
[[nodiscard]] CairoPattern patternOf(const QImage& pixels, const Affine2& toCanvas);
[[nodiscard]] CairoPattern patternOf(const Patch2d& patch);

/// Whether Cairo can invert it.
[[nodiscard]] bool isDrawable(const Affine2& map);
[[nodiscard]] cairo_matrix_t cairoMatrix(const Affine2& map);
/// Makes it the current path.
void traceFigure(cairo_t* context, const Figure& figure, const Affine2& toCanvas);
void clipTo(cairo_t* context, const QRect& pixels);
void setColor(cairo_t* context, const Vec3& color, double opacity);

} // namespace keyarc
