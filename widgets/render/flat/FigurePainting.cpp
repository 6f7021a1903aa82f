#include "widgets/render/flat/FigurePainting.h"

#include "core/geometry/Filling.h"

namespace keyarc {
namespace {

void setSource(cairo_t* context, const Brush& brush, const Affine2& toCanvas, double opacity)
{
    const Affine2 gradientToCanvas = toCanvas * brush.gradientToFigure();
    opacity *= brush.opacity;
    if (brush.gradient == GradientKind::None) {
        setColor(context, brush.color, opacity);
        return;
    }
    if (brush.start == brush.end || !isDrawable(gradientToCanvas)) {
        setColor(context, brush.stops.back().color, opacity * brush.stops.back().alpha);
        return;
    }
    // Pixman's matrices have 16 bits after the point, so the gradient is laid out at about its size in pixels.
    const double length = std::clamp(gradientToCanvas.linear().col(0).norm(), 1.0, 8000.0);
    const Vec2 focus = length * (brush.gradientToFigure().linear().inverse() * brush.focus);
    const CairoPattern pattern(brush.gradient == GradientKind::Linear
                                   ? cairo_pattern_create_linear(0, 0, length, 0)
                                   : cairo_pattern_create_radial(focus.x(), focus.y(), 0, 0, 0, length),
                               cairo_pattern_destroy);
    for (const auto& [place, color, alpha] : brush.stops) {
        cairo_pattern_add_color_stop_rgba(pattern.get(), place, color.x(), color.y(), color.z(), alpha * opacity);
    }
    const cairo_matrix_t matrix = cairoMatrix(Eigen::Scaling(length) * gradientToCanvas.inverse());
    cairo_pattern_set_matrix(pattern.get(), &matrix);
    cairo_set_source(context, pattern.get());
}

void fillFigure(cairo_t* context, const PlacedArt& art, const Figure& figure, FillRule rule)
{
    if (art.warp) {
        constexpr int piecesAcross = 48;
        const Figure fine = divided(figure, boundsOf(figure).sizes().maxCoeff() / piecesAcross);
        traceFigure(context, warped(fine, [&](const Vec2& point) { return (*art.warp)(art.toMesh * point); }),
                    Affine2::Identity());
    } else {
        traceFigure(context, figure, art.meshToCanvas * art.toMesh);
    }
    cairo_set_fill_rule(context, rule == FillRule::EvenOdd ? CAIRO_FILL_RULE_EVEN_ODD : CAIRO_FILL_RULE_WINDING);
    cairo_fill(context);
}

void strokeFigure(cairo_t* context, const PlacedArt& art, const PropertyValues& values)
{
    const Figure stroked = strokedPartOf(art.figure, values);
    const StrokeStyle style = strokeStyleOf(art.figure, values);
    const Affine2 toCanvas = art.meshToCanvas * art.toMesh;
    constexpr double widest = 1e5; // Pixels. Cairo's round joins cost more the wider they are.
    if (art.warp || style.reach() * toCanvas.linear().norm() > widest) {
        Figure region;
        for (const Contour& contour : strokeOf(stroked, style, 24)) {
            region.push_back(polyline(contour, true));
        }
        fillFigure(context, art, region, FillRule::NonZero);
    } else if (isDrawable(toCanvas)) {
        traceFigure(context, stroked, toCanvas);
        const cairo_matrix_t matrix = cairoMatrix(toCanvas);
        cairo_set_matrix(context, &matrix);
        cairo_set_line_width(context, style.width);
        cairo_set_line_join(context,
                            std::array{CAIRO_LINE_JOIN_ROUND, CAIRO_LINE_JOIN_MITER,
                                       CAIRO_LINE_JOIN_BEVEL}[static_cast<int>(style.join)]);
        cairo_set_line_cap(
            context,
            std::array{CAIRO_LINE_CAP_ROUND, CAIRO_LINE_CAP_BUTT, CAIRO_LINE_CAP_SQUARE}[static_cast<int>(style.cap)]);
        cairo_set_miter_limit(context, style.miterLimit);
        cairo_set_dash(context, style.dashes.data(), static_cast<int>(style.dashes.size()), style.dashOffset);
        cairo_stroke(context);
        cairo_identity_matrix(context);
    }
}

} // namespace

void paintFigure(cairo_t* context, const PlacedArt& art, const PropertyValues& values, double opacity)
{
    const Affine2 toCanvas = art.meshToCanvas * art.toMesh;
    const bool behind = values.flag(Property::StrokeBehind);
    for (const bool stroke : {behind, !behind}) {
        if (values.flag(stroke ? Property::StrokeWidth : Property::Filled)) {
            setSource(context, brushOf(values, stroke ? strokeBrush : fillBrush), toCanvas, opacity);
            stroke ? strokeFigure(context, art, values)
                   : fillFigure(context, art, art.figure, values.choice<FillRule>(Property::FillRule));
        }
    }
}

} // namespace keyarc
