#include "core/eval/art/Figures.h"

#include "core/eval/routes/PathShape.h"
#include "core/geometry/SplineBasis.h"

namespace keyarc {
namespace {

Subpath bSplineOf(const PropertyValues& outline, const PointRun& run)
{
    // A closed curve is the middle part of an open curve whose control points wrap round.
    const int lap = run.closed ? 1 : 0;
    const int steps = std::clamp(300 / run.count, 2, 8);
    const SplineBasis basis = SplineBasis::natural(run.count + 3 * lap);
    const auto pointAt = [&](const Vec2& parameter) -> Vec2 {
        const SplineBasis::Span span = basis.at((lap + parameter.x()) / (basis.count() - 1));
        Vec3 sum = Vec3::Zero();
        for (int index = 0; index < basis.order(); ++index) {
            const int point = run.first + (span.first + index + run.count - lap) % run.count;
            sum += span.weights[index] * outline.numbers(Property::PointWeights)[point]
                * outline.vector(Property::Points, point).head<2>().homogeneous();
        }
        return sum.hnormalized();
    };
    // The curve is the image of its parameter's line, which is exact where the weights are equal.
    Subpath line;
    for (int step = 0; step < (run.count - 1 + lap) * steps; ++step) {
        const auto at = [&](int third) { return Vec2((step + third / 3.0) / steps, 0); };
        line.append({at(0), at(1), at(2), at(3)});
    }
    Subpath curve = warped({line}, pointAt).front();
    run.closed ? curve.close() : void();
    return curve;
}

Figure outlineFigure(const PropertyValues& outline)
{
    const std::vector<PathPoint> points = pathPoints(outline);
    Figure figure;
    for (const PointRun& run : pointRunsOf(outline)) {
        if (run.count > 1 && outline.flag(Property::OutlineBasis)) {
            figure.push_back(bSplineOf(outline, run));
        } else if (run.count > 1) {
            Subpath& subpath = figure.emplace_back(Subpath{.closed = run.closed});
            for (const PathPoint& point : std::span(points).subspan(run.first, run.count)) {
                subpath.knots.push_back({point.place.head<2>(), point.in.head<2>(), point.out.head<2>()});
            }
        }
    }
    return figure;
}

Figure textFigure(const Lettering& lettering, const PropertyValues& values)
{
    const std::vector<Vec2> places = glyphPlaces(lettering, values);
    Figure figure;
    for (std::size_t index = 0; index < places.size(); ++index) {
        const Affine2 place = Eigen::Translation2d(places[index]) * Eigen::Scaling(values.number(Property::TextSize));
        std::ranges::move(transformed(lettering.glyphs[index].figure, place), std::back_inserter(figure));
    }
    return figure;
}

/// Each runs clockwise, from the top or the top left.
Subpath boxedFigure(NodeType type, const PropertyValues& values)
{
    const Vec2 half = values.vector(Property::Size).head<2>() / 2;
    if (type == NodeType::Ellipse) {
        Subpath ellipse;
        appendArc(ellipse, Affine2(Eigen::Scaling(half)), std::numbers::pi / 2, -2 * std::numbers::pi);
        ellipse.close();
        return ellipse;
    }
    std::vector<Vec2> corners{{-half.x(), half.y()}, half, {half.x(), -half.y()}, -half};
    if (type != NodeType::Rectangle) {
        corners.resize(values.choice<std::size_t>(Property::Sides) * (type == NodeType::Star ? 2 : 1));
        for (int index = 0; Vec2& corner : corners) {
            const double angle = 2 * std::numbers::pi * index / double(corners.size());
            const double radius = type == NodeType::Star && index % 2 == 1 ? values.number(Property::InnerRadius) : 1;
            corner = radius * half.cwiseProduct(Vec2(std::sin(angle), std::cos(angle)));
            ++index;
        }
    }
    return roundedPolygon(corners, values.number(Property::CornerRadius));
}

Vec3 inPlane(const Vec2& point)
{
    return {point.x(), point.y(), 0};
}

} // namespace

Figure figureOf(const Node& node, const PropertyValues& values)
{
    if (node.type == NodeType::Text) {
        return node.lettering ? textFigure(*node.lettering, values) : Figure();
    }
    return node.type == NodeType::Outline ? outlineFigure(values) : Figure{boxedFigure(node.type, values)};
}

Figure strokedPartOf(const Figure& figure, const PropertyValues& values)
{
    return !values.flag(Property::StrokeWidth)
        ? Figure()
        : trimmed(figure, values.number(Property::TrimStart), values.number(Property::TrimEnd),
                  values.number(Property::TrimOffset));
}

StrokeStyle strokeStyleOf(const Figure& figure, const PropertyValues& values)
{
    constexpr double mostDashes = 5000;
    StrokeStyle style{values.number(Property::StrokeWidth), values.choice<LineJoin>(Property::StrokeJoin),
                      values.choice<LineCap>(Property::StrokeCap), values.number(Property::MiterLimit)};
    const auto more = values.numbers(Property::MoreDashes);
    if (!values.flag(Property::DashGap) && more.empty()) {
        return style;
    }
    std::vector<double> dashes{values.number(Property::Dash), values.number(Property::DashGap)};
    dashes.insert(dashes.end(), more.begin(), more.end());
    dashes.resize(dashes.size() + dashes.size() % 2);
    double length = 0;
    for (const Subpath& subpath : figure) {
        for (int index = 0; index < subpath.segmentCount(); ++index) {
            const Bezier curve = subpath.segment(index);
            length += (curve[1] - curve[0]).norm() + (curve[2] - curve[1]).norm() + (curve[3] - curve[2]).norm();
        }
    }
    const double period = std::reduce(dashes.begin(), dashes.end());
    if (length * double(dashes.size()) < 2 * mostDashes * period) {
        const double offset = std::fmod(values.number(Property::DashOffset), period);
        style.dashes = dashes;
        style.dashOffset = offset < 0 ? offset + period : offset;
    }
    return style;
}

Affine2 figureToMesh(NodeType type, const PropertyValues& values)
{
    const Eigen::Array2d size = infoOf(type).boxed ? Vec2(values.vector(Property::Size).head<2>()) : Vec2::Ones();
    return Affine2(Eigen::Scaling(Vec2((size.abs() < 1e-9).select(1e-9, size).inverse())));
}

Affine meshToNode(NodeType type, const PropertyValues& values)
{
    if (type == NodeType::Outline) {
        return Affine::Identity();
    }
    return type == NodeType::Text ? Affine(Eigen::Translation3d(-values.vector(Property::Pivot))) : values.geometry();
}

std::vector<Vec2> glyphPlaces(const Lettering& lettering, const PropertyValues& values)
{
    const double tracking = values.number(Property::Tracking) / 1000;
    const double share = std::array{0.5, 0.0, 1.0}[values.choice<int>(Property::TextAlign)];
    const std::vector<Lettering::Glyph>& glyphs = lettering.glyphs;
    std::vector<Vec2> places;
    for (std::size_t first = 0; first < glyphs.size(); first = places.size()) {
        double added = 0;
        double width = 0;
        for (std::size_t at = first; at < glyphs.size() && glyphs[at].line == glyphs[first].line; ++at) {
            // An accent stays with its letter.
            added += at > first && glyphs[at].character != glyphs[at - 1].character ? tracking : 0;
            places.emplace_back(glyphs[at].x + added, -glyphs[at].line * values.number(Property::Leading));
            width = glyphs[at].advance > 0 ? places.back().x() + glyphs[at].advance : width;
        }
        for (Vec2& place : std::span(places).subspan(first)) {
            place = values.number(Property::TextSize) * (place - Vec2(share * width, 0));
        }
    }
    return places;
}

void setFigure(PropertyValues& outline, const Figure& figure)
{
    std::array<std::vector<double>, 3> vectors;
    std::vector<double> kinds;
    std::vector<PointRun> runs;
    for (const Subpath& subpath : figure) {
        runs.push_back({int(kinds.size()), int(subpath.knots.size()), subpath.closed});
        for (const auto& [point, in, out] : subpath.knots) {
            for (int list = 0; const Vec2& vector : {point, in, out}) {
                vectors[list].insert(vectors[list].end(), {vector.x(), vector.y(), 0});
                ++list;
            }
            const bool smooth = in.normalized().dot(out.normalized()) < -0.9995;
            kinds.push_back(static_cast<int>(smooth ? PointKind::Aligned : PointKind::Broken));
        }
    }
    std::ranges::for_each(pointLists, [&](Property list) { outline.resize(list, int(kinds.size())); });
    outline.setList(Property::Points, vectors[0]);
    outline.setList(Property::HandlesIn, vectors[1]);
    outline.setList(Property::HandlesOut, vectors[2]);
    outline.setList(Property::PointKinds, kinds);
    setPointRuns(outline, runs);
}

Affine2 Brush::gradientToFigure() const
{
    const Vec2 along = end == start ? Vec2(1e-9, 0) : Vec2(end - start);
    Affine2 map(Eigen::Translation2d{start});
    map.linear() << along, (gradient == GradientKind::Radial ? aspect : 1) * Vec2(-along.y(), along.x());
    return map;
}

void Brush::transform(const Affine2& map)
{
    if (gradient == GradientKind::None) {
        return;
    }
    const Affine2 whole = map * gradientToFigure();
    start = whole.translation();
    focus = map.linear() * focus;
    if (gradient == GradientKind::Radial) {
        const auto [radians, scale] = stretchingOf(whole.linear());
        end = start + scale.x() * Vec2(std::cos(radians), std::sin(radians));
        aspect = scale.x() > 0 && scale.y() < (1 - 1e-6) * scale.x() ? scale.y() / scale.x() : 1;
    } else {
        // The lines of equal colour keep their images, and the gradient runs square to them.
        const Vec2 across = Vec2(whole(1, 1), -whole(0, 1)).normalized();
        end = start + across * across.dot(whole.linear().col(0));
    }
}

Brush brushOf(const PropertyValues& values, const BrushProperties& which)
{
    Brush brush{values.vector(which.color), values.number(which.opacity)};
    if (!values.flag(which.gradient) || values.length(which.stops[0]) == 0) {
        return brush;
    }
    brush.gradient = values.choice<GradientKind>(which.gradient);
    brush.start = values.vector(which.start).head<2>();
    brush.end = values.vector(which.end).head<2>();
    brush.aspect = values.number(which.aspect);
    brush.focus = values.vector(which.focus).head<2>();
    for (int index = 0; const double place : values.numbers(which.stops[0])) {
        brush.stops.push_back({place, values.vector(which.stops[1], index), values.numbers(which.stops[2])[index]});
        ++index;
    }
    std::ranges::stable_sort(brush.stops, {}, &GradientStop::place);
    return brush;
}

void setBrush(PropertyValues& values, const BrushProperties& which, const Brush& brush)
{
    values.setVector(which.color, brush.color);
    values.setNumber(which.opacity, brush.opacity);
    values.setNumber(which.gradient, static_cast<int>(brush.gradient));
    values.setVector(which.start, inPlane(brush.start));
    values.setVector(which.end, inPlane(brush.end));
    values.setNumber(which.aspect, brush.aspect);
    values.setVector(which.focus, inPlane(brush.focus));
    std::ranges::for_each(which.stops, [&](Property list) { values.resize(list, int(brush.stops.size())); });
    for (int index = 0; const auto& [place, color, alpha] : brush.stops) {
        values.set(which.stops[0], index, scalarValue(place));
        values.setVector(which.stops[1], index, color);
        values.set(which.stops[2], index++, scalarValue(alpha));
    }
}

Stretching stretchingOf(const Mat2& linear)
{
    // The eigenvectors of this symmetric matrix are the axes of the ellipse that a circle becomes.
    const Mat2 square = linear * linear.transpose();
    const double spread = std::hypot((square(0, 0) - square(1, 1)) / 2, square(0, 1));
    const double larger = std::sqrt(square.trace() / 2 + spread);
    return {spread > 1e-9 * square.trace() ? std::atan2(2 * square(0, 1), square(0, 0) - square(1, 1)) / 2 : 0,
            {larger, larger > 0 ? std::abs(linear.determinant()) / larger : 0}};
}

} // namespace keyarc
