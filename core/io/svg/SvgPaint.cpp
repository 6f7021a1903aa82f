#include "core/base/Limits.h"
#include "core/io/svg/SvgReading.h"

#include <QRegularExpression>

namespace keyarc::svg {
namespace {

std::optional<Vec4> paintColorIn(const QString& text, const Declarations& style)
{
    return text.compare("currentColor", Qt::CaseInsensitive) == 0
        ? colorIn(style.value("color")).value_or(Vec4::UnitW())
        : colorIn(text);
}

/// A gradient, with what it takes from those that it refers to.
struct GradientChain {
    GradientChain(SvgReading& reading, const SvgElement& first)
    {
        constexpr int longest = 16;
        const SvgElement* link = &first;
        for (int count = 0; link && count < longest; ++count, link = reading.tree.referenced((*link)["href"])) {
            reading.visit(*link);
            const Declarations earlier = std::exchange(attributes, link->attributes);
            attributes.insert(earlier);
            stops.empty() ? readStops(reading, *link) : void();
        }
    }

    void readStops(SvgReading& reading, const SvgElement& gradient)
    {
        const Declarations above = gradient.children.empty() ? Declarations() : computedStyle(gradient);
        for (const SvgElement* stop : gradient.children) {
            reading.visit(*stop);
            if (stop->tag == "stop") {
                const Declarations style = computedStyle(*stop, above);
                const Vec4 color = paintColorIn(style.value("stop-color"), style).value_or(Vec4::UnitW());
                stops.push_back({std::max(shareIn((*stop)["offset"], 0), stops.empty() ? 0 : stops.back().place),
                                 color.head<3>(), color.w() * shareIn(style.value("stop-opacity"), 1)});
            }
        }
    }

    Declarations attributes;
    std::vector<GradientStop> stops;
};

/// Writes out a gradient that repeats or reflects, as far as the box reaches.
void unroll(Brush& brush, const Box2& box, bool reflects)
{
    const bool radial = brush.gradient == GradientKind::Radial;
    const Affine2 toGradient = brush.gradientToFigure().inverse();
    double least = 0;
    double most = 1;
    for (int corner = 0; corner < 4; ++corner) {
        const Vec2 point = toGradient * box.corner(Box2::CornerType(corner));
        least = std::min(least, radial ? 0 : std::floor(point.x() + 1e-6));
        most = std::max(most, std::ceil((radial ? point.norm() : point.x()) - 1e-6));
    }
    if (!((most - least) * double(brush.stops.size() + 2) <= limits::gradientStops)
        || (radial && !brush.focus.isZero(0))) {
        throw NeedsPicture{"a gradient that repeats"};
    }
    std::vector<GradientStop> once = std::exchange(brush.stops, {});
    once.front().place > 0 ? void(once.insert(once.begin(), {0, once.front().color, once.front().alpha})) : void();
    once.back().place < 1 ? once.push_back({1, once.back().color, once.back().alpha}) : void();
    for (int lap = int(least); lap < most; ++lap) {
        const bool backwards = reflects && lap % 2 != 0;
        for (std::size_t index = 0; index < once.size(); ++index) {
            GradientStop& stop = brush.stops.emplace_back(once[backwards ? once.size() - 1 - index : index]);
            stop.place = (lap - least + (backwards ? 1 - stop.place : stop.place)) / (most - least);
        }
    }
    const Vec2 along = brush.end - brush.start;
    brush.end = brush.start + most * along;
    brush.start += least * along;
}

std::optional<Brush> gradientBrush(SvgReading& reading, const SvgElement& element, Setting setting, const Box2& box)
{
    const auto [attributes, stops] = GradientChain(reading, element);
    const bool ofBox = attributes.value("gradientUnits") != "userSpaceOnUse";
    if (stops.empty() || (ofBox && !(box.volume() > 0))) {
        return {};
    }
    const double reach = setting.length(setting.style.value("stroke-width"), 2, 1);
    setting.viewport = ofBox ? Vec2::Ones() : setting.viewport;
    const auto length = [&, &own = attributes](const char* name, int axis, const QString& usual) {
        return setting.length(own.value(name), axis, setting.length(usual, axis));
    };
    const bool radial = element.tag == "radialGradient";
    Brush brush{.gradient = radial ? GradientKind::Radial : GradientKind::Linear, .stops = stops};
    if (radial) {
        brush.start = {length("cx", 0, "50%"), length("cy", 1, "50%")};
        brush.end = brush.start + Vec2(std::max(length("r", 2, "50%"), 0.0), 0);
        brush.focus =
            Vec2(length("fx", 0, attributes.value("cx", "50%")), length("fy", 1, attributes.value("cy", "50%")))
            - brush.start;
    } else {
        brush.start = {length("x1", 0, "0"), length("y1", 1, "0")};
        brush.end = {length("x2", 0, "100%"), length("y2", 1, "0")};
    }
    const Affine2 toUser =
        (ofBox ? Eigen::Translation2d(box.min()) * Eigen::Scaling(Vec2(box.sizes())) * Affine2::Identity()
               : Affine2::Identity())
        * transformIn(attributes.value("gradientTransform"));
    if (stops.size() == 1 || brush.end == brush.start || !(std::abs(toUser.linear().determinant()) > 1e-30)) {
        return Brush{stops.back().color, stops.back().alpha};
    }
    if (std::ssize(stops) > limits::gradientStops || (radial && length("fr", 2, "0") > 0)) {
        throw NeedsPicture{"a gradient with a focal radius, or too many stops"};
    }
    brush.transform(toUser);
    if (const QString spread = attributes.value("spreadMethod"); spread == "repeat" || spread == "reflect") {
        const double margin = setting.style.value("stroke", "none") == "none" ? 0 : reach;
        unroll(brush, {box.min().array() - margin, box.max().array() + margin}, spread == "reflect");
    }
    // Formats without gradients get this colour.
    std::ranges::for_each(
        stops, [&, count = double(stops.size())](const GradientStop& stop) { brush.color += stop.color / count; });
    return brush;
}

std::optional<Brush> brushFor(SvgReading& reading, const QString& property, const Setting& setting, const Box2& box)
{
    QString paint = setting.style.value(property, property == "fill" ? "black" : "none");
    paint = paint.startsWith("context-") ? setting.context.value(paint, "none") : paint;
    std::optional<Brush> brush;
    const SvgElement* server = reading.tree.referenced(paint.startsWith("url(") ? paint : QString());
    if (server && server->tag == "pattern") {
        throw NeedsPicture{"a pattern"};
    }
    if (server && server->tag.endsWith("Gradient")) {
        brush = gradientBrush(reading, *server, setting, box);
    } else if (paint != "none") {
        const bool falls = paint.startsWith("url(");
        const auto color = paintColorIn(falls ? paint.section(')', 1).trimmed() : paint, setting.style);
        brush = color ? Brush{color->head<3>(), color->w()}
                      : (falls || property != "fill" ? std::nullopt : std::optional(Brush()));
    }
    if (brush) {
        brush->opacity *= shareIn(setting.style.value(property + "-opacity"), 1);
    }
    return brush;
}

void setDashes(const Setting& setting, double scale, PropertyValues& values)
{
    static const QRegularExpression separators(R"([\s,]+)");
    std::vector<double> dashes;
    for (const QString& text : setting.style.value("stroke-dasharray").split(separators, Qt::SkipEmptyParts)) {
        dashes.push_back(scale * setting.length(text, 2, -1));
    }
    if (dashes.empty() || std::ranges::min(dashes) < 0 || std::ranges::max(dashes) == 0) {
        return;
    }
    for (std::size_t index = 0, odd = dashes.size() % 2 * dashes.size(); index < odd; ++index) {
        dashes.push_back(double(dashes[index]));
    }
    if (std::ssize(dashes) > limits::dashLengths) {
        throw NeedsPicture{"a long pattern of dashes"};
    }
    values.setNumber(Property::Dash, dashes[0]);
    values.setNumber(Property::DashGap, dashes[1]);
    values.setList(Property::MoreDashes, std::span(dashes).subspan(2));
    values.setNumber(Property::DashOffset, scale * setting.length(setting.style.value("stroke-dashoffset"), 2));
}

} // namespace

void paintShape(SvgReading& reading, const Setting& setting, const Box2& box, const Affine2& toFigure,
                PropertyValues& values)
{
    const Declarations& style = setting.style;
    const auto apply = [&](const QString& property, const BrushProperties& which) {
        auto brush = brushFor(reading, property, setting, box);
        if (brush) {
            brush->transform(toFigure);
            setBrush(values, which, *brush);
        }
        return brush.has_value();
    };
    values.setNumber(Property::StrokeWidth, 0);
    if (setting.clipping) {
        values.setVector(Property::Color, Vec3::Ones());
        return;
    }
    values.setNumber(Property::Filled, apply("fill", fillBrush) ? 1 : 0);
    if (!apply("stroke", strokeBrush)) {
        return;
    }
    const double scale =
        style.value("vector-effect") == "non-scaling-stroke" ? 1 : std::sqrt(std::abs(toFigure.linear().determinant()));
    const auto choose = [&](Property property, const QString& name, const QString& usual) {
        const QStringList& choices = infoOf(property).choices;
        values.setNumber(property, double(choices.indexOf(choices.contains(name) ? name : usual)));
    };
    values.setNumber(Property::StrokeWidth, scale * setting.length(style.value("stroke-width"), 2, 1));
    choose(Property::StrokeJoin, style.value("stroke-linejoin"), "miter");
    choose(Property::StrokeCap, style.value("stroke-linecap"), "butt");
    values.setNumber(Property::MiterLimit, lengthIn(style.value("stroke-miterlimit"), 0).value_or(4));
    const QString order = style.value("paint-order") + " fill stroke";
    values.setNumber(Property::StrokeBehind, order.indexOf("stroke") < order.indexOf("fill") ? 1 : 0);
    setDashes(setting, scale, values);
}

} // namespace keyarc::svg
