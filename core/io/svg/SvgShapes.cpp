#include "core/base/Limits.h"
#include "core/io/svg/SvgReading.h"

namespace keyarc::svg {
namespace {

/// A rectangle or an ellipse, in user space.
struct RoundedBox {
    Box2 box;
    Vec2 radii = Vec2::Zero();
    bool ellipse = false;

    /// It starts where SVG says, since dashes count from there.
    [[nodiscard]] Figure figure() const
    {
        if (!(box.sizes().minCoeff() > 0)) {
            return {};
        }
        if (radii.minCoeff() <= 0) {
            using Corner = Box2::CornerType;
            return {polyline(
                std::array{box.min(), box.corner(Corner::BottomRight), box.max(), box.corner(Corner::TopLeft)}, true)};
        }
        Subpath subpath;
        const Vec2 inset = box.sizes() / 2 - radii;
        ellipse ? void() : subpath.knots.push_back({box.min() + Vec2(radii.x(), 0)});
        for (int quarter = ellipse ? 0 : -1; quarter < (ellipse ? 4 : 3); ++quarter) {
            const double angle = quarter * std::numbers::pi / 2;
            const Vec2 side(quarter == 1 || quarter == 2 ? -1 : 1, quarter == 0 || quarter == 1 ? 1 : -1);
            const Affine2 map = Eigen::Translation2d(box.center() + inset.cwiseProduct(side)) * Eigen::Scaling(radii);
            if (const Vec2 start = map * Vec2(std::cos(angle), std::sin(angle)); !ellipse) {
                subpath.knots.push_back({start});
            }
            appendArc(subpath, map, angle, std::numbers::pi / 2);
        }
        subpath.close();
        return {subpath};
    }
};

std::optional<RoundedBox> roundedBoxOf(const SvgElement& element, const Setting& setting)
{
    const bool circle = element.tag == "circle";
    Vec2 radii(setting.length(element[circle ? "r" : "rx"], circle ? 2 : 0, -1),
               setting.length(element[circle ? "r" : "ry"], circle ? 2 : 1, -1));
    radii = (radii.array() < 0).select(radii.reverse(), radii).cwiseMax(0).eval();
    if (element.tag == "rect") {
        const Vec2 corner = setting.point(element, "x", "y");
        const Vec2 size = setting.point(element, "width", "height");
        return RoundedBox{{corner, corner + size}, radii.cwiseMin(size / 2)};
    }
    const Vec2 centre = setting.point(element, "cx", "cy");
    return circle || element.tag == "ellipse" ? std::optional(RoundedBox{{centre - radii, centre + radii}, radii, true})
                                              : std::nullopt;
}

std::optional<Figure> lineFigureOf(const SvgElement& element, const Setting& setting)
{
    if (element.tag == "path") {
        return pathIn(element["d"]);
    }
    if (element.tag == "line") {
        return Figure{
            polyline(std::array{setting.point(element, "x1", "y1"), setting.point(element, "x2", "y2")}, false)};
    }
    if (element.tag == "polyline" || element.tag == "polygon") {
        Figure figure = pathIn(QString('M' + element["points"]));
        element.tag == "polygon" && !figure.empty() && figure.front().knots.size() > 2 ? figure.front().close()
                                                                                       : void();
        return figure;
    }
    return {};
}

/// The shape's transform is baked into its points, so that its node is neither turned nor scaled. Only a stroke that is
/// stretched unevenly needs the node's scale.
ArtPart partOfFigure(SvgReading& reading, const Figure& figure, const std::optional<RoundedBox>& rounded,
                     const Setting& setting)
{
    const std::size_t knots = knotCount(figure);
    reading.budget.addPoints(knots);
    if (knots > limits::outlinePoints) {
        throw NeedsPicture{QString("more than %1 points").arg(limits::outlinePoints)};
    }
    const Box2 bounds = boundsOf(transformed(figure, setting.toFile));
    if (bounds.isEmpty() || !(bounds.min().norm() + bounds.max().norm() < 1e9)) {
        return {};
    }
    const auto [radians, scale] = stretchingOf(setting.toFile.linear());
    const bool stroked = !setting.clipping && setting.style.value("stroke", "none") != "none";
    Affine2 place(Eigen::Translation2d(bounds.center()));
    if (stroked && scale.y() < 0.999 * scale.x() && setting.style.value("vector-effect") != "non-scaling-stroke") {
        place.rotate(radians).scale(Vec2(scale / std::sqrt(scale.prod())));
    }
    const Affine2 toFigure = place.inverse() * setting.toFile;
    const Vec2 radii = rounded ? Vec2(toFigure.linear().cwiseAbs() * rounded->radii) : Vec2::Zero();
    const bool boxed = rounded && place.linear().isIdentity(0)
        && setting.style.value("stroke-dasharray", "none") == "none"
        && (toFigure.linear().isDiagonal(1e-9)
            || (rounded->ellipse && rounded->radii.x() == rounded->radii.y() && scale.y() > (1 - 1e-6) * scale.x()))
        && (rounded->ellipse || radii.minCoeff() == 0 || std::abs(radii.x() - radii.y()) < 1e-3 * radii.x());

    ArtPart part{!boxed ? NodeType::Outline : (rounded->ellipse ? NodeType::Ellipse : NodeType::Rectangle)};
    part.place = place;
    part.bounds = bounds;
    if (boxed) {
        // The cubics of a turned circle reach a little past it.
        const Vec2 size = toFigure.linear().isDiagonal(1e-9) ? bounds.sizes() : Vec2(scale.x() * rounded->box.sizes());
        part.values.setVector(Property::Size, {size.x(), size.y(), 1});
        rounded->ellipse ? void() : part.values.setNumber(Property::CornerRadius, radii.minCoeff());
    } else {
        setFigure(part.values, transformed(figure, toFigure));
        part.values.setNumber(Property::EditsPoints, 0);
        part.values.setNumber(Property::FillRule,
                              setting.style.value(setting.clipping ? "clip-rule" : "fill-rule") == "evenodd" ? 1 : 0);
    }
    paintShape(reading, setting, boundsOf(figure), toFigure, part.values);
    return part;
}

} // namespace

double Setting::length(const QString& text, int axis, double usual) const
{
    const double whole = axis < 2 ? viewport[axis] : viewport.norm() / std::numbers::sqrt2;
    return text.isEmpty() ? usual
                          : lengthIn(text, whole, lengthIn(style.value("font-size"), 16).value_or(16)).value_or(usual);
}

std::optional<ArtPart> shapePart(SvgReading& reading, const SvgElement& element, const Setting& setting)
{
    const auto rounded = roundedBoxOf(element, setting);
    const auto figure = rounded ? rounded->figure() : lineFigureOf(element, setting);
    if (!figure) {
        return {};
    }
    for (const char* marker : {"marker", "marker-start", "marker-mid", "marker-end"}) {
        if (!rounded && !setting.clipping && reading.tree.referenced(setting.style.value(marker))) {
            throw NeedsPicture{"markers"};
        }
    }
    ArtPart part = partOfFigure(reading, *figure, rounded, setting);
    part.name = infoOf(part.type).label;
    element.tag == "line" ? part.values.setNumber(Property::Filled, 0) : void();
    return part;
}

ArtPart clipRectangle(SvgReading& reading, const Box2& box, const Setting& setting)
{
    const RoundedBox rounded{box};
    return partOfFigure(reading, rounded.figure(), rounded, {.toFile = setting.toFile, .clipping = true});
}

} // namespace keyarc::svg
