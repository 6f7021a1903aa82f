#include "core/io/lottie/ShapeMotion.h"

#include "core/io/lottie/LayerMotion.h"

namespace keyarc::lottie {
namespace {

constexpr double colorTolerance = 0.002;

Row rowOf(const Vec2& point)
{
    return {point.x(), point.y()};
}

/// Every key of a path must have as many points, so the last is repeated.
Json pathValue(const Row& row, std::size_t width, bool closed)
{
    std::array<Json, 3> lists{Json::array(), Json::array(), Json::array()}; // Points, and the handles in and out.
    for (std::size_t at = 0; at < width && !row.empty(); at += 6) {
        const std::size_t own = std::min(at, row.size() - 6);
        const std::array used{true, at == own, at + 6 < row.size() || at + 6 == width};
        for (std::size_t list = 0; list < 3; ++list) {
            lists[list].push_back(used[list] ? Json{rounded(row[own + 2 * list]), rounded(row[own + 2 * list + 1])}
                                             : Json{0, 0});
        }
    }
    return {{"c", closed}, {"v", lists[0]}, {"i", lists[1]}, {"o", lists[2]}};
}

Json groupOf(Json items, const Json& changes = Json::object())
{
    Json transform{{"ty", "tr"}};
    transform.update(restingTransform());
    transform.update(changes);
    items.push_back(std::move(transform));
    return {{"ty", "gr"}, {"it", std::move(items)}};
}

} // namespace

class ShapeMotion::Writer {
public:
    Writer(const ShapeMotion& shape, const KeyFitter& fitter, double tolerance, const Take& take, NodeId node)
        : m_shape(shape)
        , m_fitter(fitter)
        , m_tolerance(tolerance)
        , m_take(take)
        , m_node(node)
        , m_values(take.opening().of(node).values)
        , m_hints(hintsOf(take, node))
    {
    }

    Json items(QStringList& lost) const
    {
        Json paths = Json::array();
        for (std::size_t index = 0; const Series& path : m_shape.m_paths) {
            const auto encode = [width = path.widest(), closed = bool(m_shape.m_closed[index++])](const Row& row) {
                return pathValue(row, width, closed);
            };
            paths.push_back({{"ty", "sh"}, {"ks", m_fitter.property(path, m_tolerance, m_hints, encode)}});
        }
        const bool trims = m_shape.m_trim[0].any([](double at) { return at != 0; })
            || m_shape.m_trim[1].any([](double at) { return at != 100; });
        const bool behind = m_values.flag(Property::StrokeBehind);
        if (m_shape.isStroked() && isElliptical(m_shape.m_brushes[1])) {
            lost << "The oval shape of a stroke’s gradient, which becomes round";
        }
        if (m_shape.isStroked()
            && std::ranges::any_of(std::array{Property::StrokeJoin, Property::StrokeCap, Property::MiterLimit},
                                   [&](Property property) { return m_take.changes(m_node, property); })) {
            lost << "Changes to joins and caps";
        }
        // Items are listed from the top down, and a style paints the paths before it.
        if (m_shape.isStroked() && m_shape.isFilled() && !trims && !isElliptical(m_shape.m_brushes[0])) {
            paths.push_back(behind ? fill() : stroke());
            paths.push_back(behind ? stroke() : fill());
            return Json::array({groupOf(paths)});
        }
        Json groups = Json::array();
        if (m_shape.isStroked()) {
            Json own = paths;
            trims ? own.push_back(trim()) : void();
            own.push_back(stroke());
            groups.push_back(groupOf(own));
        }
        if (m_shape.isFilled()) {
            groups.insert(behind ? groups.begin() : groups.end(), fillGroup(paths));
        }
        return groups;
    }

private:
    static bool isElliptical(const BrushMotion& brush)
    {
        return brush.gradient == GradientKind::Radial
            && brush.ellipse[1].any([](double percent) { return std::abs(percent - 100) > 0.1; });
    }

    [[nodiscard]] Json fit(const Series& series, double tolerance, std::initializer_list<Property> properties) const
    {
        return m_fitter.property(series, tolerance, hintsOf(m_take, m_node, properties));
    }

    /// Lottie's radial gradients are round, so an oval one is painted in a stretched group, on paths that undo that.
    [[nodiscard]] Json fillGroup(Json paths) const
    {
        const BrushMotion& brush = m_shape.m_brushes[0];
        if (!isElliptical(brush)) {
            paths.push_back(fill());
            return groupOf(paths);
        }
        const auto part = [&](int index) { return m_fitter.property(brush.ellipse[index], 0.002, m_hints); };
        const Json undone = groupOf(Json::array({groupOf(paths, {{"r", part(2)}})}), {{"s", part(3)}});
        return groupOf({undone, fill()}, {{"r", part(0)}, {"s", part(1)}});
    }

    [[nodiscard]] Json style(int side) const
    {
        const BrushMotion& brush = m_shape.m_brushes[side];
        const BrushProperties& which = shapeBrushes[side];
        const bool plain = brush.gradient == GradientKind::None;
        Json item{{"ty", side == 0 ? (plain ? "fl" : "gf") : (plain ? "st" : "gs")},
                  {"o", fit(brush.opacity, 100 * colorTolerance, {which.opacity, Property::Filled})}};
        if (plain) {
            item["c"] = fit(brush.color, colorTolerance, {which.color});
            return item;
        }
        const bool oval = side == 0 && isElliptical(brush);
        const bool fades = brush.alphas.any([](double alpha) { return alpha < 1; });
        const auto encode = [&](const Row& row) {
            Json list = Json::array();
            std::ranges::transform(std::span(row).first(brush.stopCount * (fades ? 6 : 4)), std::back_inserter(list),
                                   rounded);
            return list;
        };
        item["t"] = brush.gradient == GradientKind::Linear ? 1 : 2;
        item["s"] = m_fitter.property(oval ? brush.ellipseStart : brush.start, m_tolerance, m_hints);
        item["e"] = m_fitter.property(oval ? brush.ellipseEnd : brush.end, m_tolerance, m_hints);
        item["g"] = {{"p", brush.stopCount}, {"k", m_fitter.property(brush.stops, colorTolerance, m_hints, encode)}};
        if (brush.gradient == GradientKind::Radial) {
            item["h"] = m_fitter.property(brush.highlight, 0.1, m_hints);
            item["a"] = m_fitter.property(brush.highlightAngle, 0.1, m_hints);
        }
        return item;
    }

    [[nodiscard]] Json fill() const
    {
        Json item = style(0);
        item["r"] = 1 + m_values.choice<int>(Property::FillRule);
        return item;
    }

    [[nodiscard]] Json stroke() const
    {
        Json item = style(1);
        item["w"] = fit(m_shape.m_width, m_tolerance, {Property::StrokeWidth});
        item["lc"] = std::array{2, 1, 3}[m_values.choice<int>(Property::StrokeCap)];
        item["lj"] = std::array{2, 1, 3}[m_values.choice<int>(Property::StrokeJoin)];
        item["ml"] = rounded(m_values.number(Property::MiterLimit));
        const std::vector<Series>& dashes = m_shape.m_dashes;
        const bool dashed = dashes.size() > 3 || dashes[1].any([](double gap) { return gap > 0; });
        for (std::size_t index = 0; dashed && index < dashes.size(); ++index) {
            const std::string kind = index + 1 == dashes.size() ? "o" : (index % 2 == 0 ? "d" : "g");
            item["d"].push_back({{"n", kind},
                                 {"nm", kind + std::to_string(index)},
                                 {"v", m_fitter.property(dashes[index], m_tolerance, m_hints)}});
        }
        return item;
    }

    [[nodiscard]] Json trim() const
    {
        return {{"ty", "tm"},
                {"s", fit(m_shape.m_trim[0], 0.02, {Property::TrimStart})},
                {"e", fit(m_shape.m_trim[1], 0.02, {Property::TrimEnd})},
                {"o", fit(m_shape.m_trim[2], 0.05, {Property::TrimOffset})},
                {"m", m_shape.m_paths.size() > 1 ? 2 : 1}};
    }

    const ShapeMotion& m_shape;
    const KeyFitter& m_fitter;
    double m_tolerance;
    const Take& m_take;
    NodeId m_node;
    const PropertyValues& m_values;
    KeyHints m_hints;
};

void ShapeMotion::BrushMotion::set(int sample, const Brush& brush, bool on)
{
    gradient = brush.gradient;
    opacity.set(sample, on ? 100 * brush.opacity : 0);
    color.set(sample, {brush.color.x(), brush.color.y(), brush.color.z(), 1});
    if (gradient == GradientKind::None) {
        return;
    }
    Row all;
    Row own;
    for (const GradientStop& stop : brush.stops) {
        all.insert(all.end(), {stop.place, stop.color.x(), stop.color.y(), stop.color.z()});
        own.push_back(stop.alpha);
    }
    std::ranges::for_each(brush.stops,
                          [&](const GradientStop& stop) { all.insert(all.end(), {stop.place, stop.alpha}); });
    stopCount = brush.stops.size();
    stops.set(sample, all);
    alphas.set(sample, own);
    start.set(sample, rowOf(brush.start));
    end.set(sample, rowOf(brush.end));

    const auto nearLast = [&](const Series& series, const Vec2& direction) {
        const double last = series.isEmpty() ? 0 : series.at(sample).front();
        return last + std::remainder(toDegrees(std::atan2(direction.y(), direction.x())) - last, 360);
    };
    const Vec2 focus = brush.gradientToFigure().linear().inverse() * brush.focus;
    highlight.set(sample, 100 * std::min(focus.norm(), 0.99));
    highlightAngle.set(sample, nearLast(highlightAngle, focus));
    const double degrees = nearLast(ellipse[0], brush.end - brush.start);
    const Mat2 undo =
        Eigen::Scaling(1.0, 1 / brush.aspect) * Eigen::Rotation2Dd(-toRadians(degrees)).toRotationMatrix();
    ellipse[0].set(sample, degrees);
    ellipse[1].set(sample, {100, 100 * brush.aspect});
    ellipse[2].set(sample, -degrees);
    ellipse[3].set(sample, {100, 100 / brush.aspect});
    ellipseStart.set(sample, rowOf(undo * brush.start));
    ellipseEnd.set(sample, rowOf(undo * brush.end));
}

void ShapeMotion::set(int sample, const Figure& figure, const PropertyValues& values, const Affine2& toLayer)
{
    m_paths.resize(figure.size());
    m_closed.resize(figure.size());
    for (std::size_t index = 0; index < figure.size(); ++index) {
        Row row;
        for (const auto& [point, in, out] : figure[index].knots) {
            row.insert(row.end(), {point.x(), point.y(), in.x(), in.y(), out.x(), out.y()});
        }
        m_paths[index].set(sample, std::move(row));
        m_closed[index] = figure[index].closed;
    }
    for (const int side : {0, 1}) {
        Brush brush = brushOf(values, shapeBrushes[side]);
        brush.transform(toLayer);
        m_brushes[side].set(sample, brush, side == 1 || values.flag(Property::Filled));
    }
    const double scale = std::sqrt(std::abs(toLayer.linear().determinant()));
    m_width.set(sample, scale * values.number(Property::StrokeWidth));
    m_trim[0].set(sample, 100 * values.number(Property::TrimStart));
    m_trim[1].set(sample, 100 * values.number(Property::TrimEnd));
    m_trim[2].set(sample, 360 * values.number(Property::TrimOffset));
    Row dashes{values.number(Property::Dash), values.number(Property::DashGap)};
    std::ranges::copy(values.numbers(Property::MoreDashes), std::back_inserter(dashes));
    dashes.resize(dashes.size() + dashes.size() % 2);
    dashes.push_back(values.number(Property::DashOffset));
    m_dashes.resize(dashes.size());
    for (std::size_t index = 0; index < dashes.size(); ++index) {
        m_dashes[index].set(sample, scale * dashes[index]);
    }
}

Json ShapeMotion::items(const KeyFitter& fitter, double tolerance, const Take& take, NodeId node,
                        QStringList& lost) const
{
    return Writer(*this, fitter, tolerance, take, node).items(lost);
}

bool ShapeMotion::isFilled() const
{
    return m_brushes[0].opacity.any([](double opacity) { return opacity > 0; });
}

bool ShapeMotion::isStroked() const
{
    return m_width.any([](double width) { return width > 0; });
}

std::size_t ShapeMotion::storedNumbers() const
{
    std::size_t count = 0;
    std::ranges::for_each(m_paths, [&](const Series& path) { count += path.storedNumbers(); });
    return count;
}

} // namespace keyarc::lottie
