#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/svg/SvgReading.h"
#include "core/pictures/ArtHost.h"

#include <QRegularExpression>

namespace keyarc::svg {
namespace {

/// A stretch of text in one style.
struct TextRun {
    QString text;
    Setting setting;
    std::array<std::optional<double>, 2> start;
    Vec2 shift = Vec2::Zero();
};

void collectRuns(SvgReading& reading, const SvgElement& element, const Setting& setting, TextRun& next,
                 std::vector<TextRun>& runs)
{
    static const QRegularExpression spaces(R"([ \t\r\n]+)");
    const auto isList = [&](const char* name) { return numbersIn(element[name]).size() > 1; };
    if (element.tag == "textPath" || std::ranges::any_of(std::array{"x", "y", "dx", "dy"}, isList)
        || element.attributes.contains("rotate") || element.attributes.contains("textLength")
        || setting.style.value("text-decoration", "none") != "none"
        || setting.style.value("writing-mode").startsWith("tb")
        || setting.style.value("writing-mode").startsWith("vertical")) {
        throw NeedsPicture{"text that is not set in plain lines"};
    }
    for (const int axis : {0, 1}) {
        const QString name = axis == 0 ? "x" : "y";
        next.start[axis] = element.attributes.contains(name) ? setting.length(element[name], axis) : next.start[axis];
    }
    next.shift += setting.point(element, "dx", "dy");
    for (const SvgElement* child : element.children) {
        reading.visit(*child);
        Setting own = setting;
        own.style = computedStyle(*child, setting.style);
        if (!child->tag.isEmpty()) {
            own.style.value("display") == "none" ? void() : collectRuns(reading, *child, own, next, runs);
            continue;
        }
        next.text = QString(child->text).replace(spaces, " ");
        next.text.remove(0, next.text.startsWith(' ') && (runs.empty() || runs.back().text.endsWith(' ')) ? 1 : 0);
        next.setting = own;
        next.text.isEmpty() ? void() : runs.push_back(std::exchange(next, {}));
    }
}

QString fontOf(const Declarations& style)
{
    static const QStringList weights{"Thin",      "Ultra-Light", "Light",      "",     "Medium",
                                     "Semi-Bold", "Bold",        "Ultra-Bold", "Heavy"};
    static const QRegularExpression quotes(R"(["'])");
    const QString weight = style.value("font-weight");
    const int hundreds = weight.startsWith("bold") ? 7 : (weight == "lighter" ? 3 : weight.toInt() / 100);
    const bool italic = style.value("font-style", "normal") != "normal";
    const QString face = (weights.value(hundreds - 1) + (italic ? " Italic" : "")).trimmed();
    return style.value("font-family", "serif").remove(quotes).simplified() + (face.isEmpty() ? QString() : ", " + face);
}

/// Its place is that of the run's start, in user space, with Y up.
ArtPart partOfRun(SvgReading& reading, const TextRun& run, double scale, double& width)
{
    if (run.text.size() > limits::textLength) {
        throw NeedsPicture{"a very long text"};
    }
    const Declarations& style = run.setting.style;
    const double size = lengthIn(style.value("font-size"), 16).value_or(16);
    const double spacing = run.setting.length(style.value("letter-spacing"), 0);
    ShapedText shaped;
    try {
        shaped = artHost().shape(run.text, fontOf(style));
    } catch (const Error&) {
        throw NeedsPicture{"text"};
    }
    if (!shaped.substitute.isEmpty()) {
        reading.notes.add("Set in " + shaped.substitute + ", since these fonts are not installed", fontOf(style));
    }
    ArtPart part{NodeType::Text, run.text.trimmed().left(24)};
    part.values.setNumber(Property::TextSize, scale * size);
    part.values.setNumber(Property::Tracking, size > 0 ? 1000 * spacing / size : 0);
    part.values.setNumber(Property::TextAlign, static_cast<int>(TextAlign::Left));
    width = spacing * double(run.text.size());
    for (const Lettering::Glyph& glyph : shaped.lettering.glyphs) {
        width += size * glyph.advance;
        reading.budget.addPoints(knotCount(glyph.figure));
    }
    part.lettering = std::make_shared<Lettering>(std::move(shaped.lettering));
    return part;
}

/// How far the baseline lies below the point, in ems.
double baselineDrop(const Declarations& style)
{
    const QString baseline = style.value("dominant-baseline");
    return baseline == "middle"
        ? 0.27
        : (baseline == "central" ? 0.35 : (baseline == "hanging" || baseline == "text-before-edge" ? 0.8 : 0));
}

void placeRun(SvgReading& reading, ArtPart& part, const Setting& setting, Vec2 origin, double scale)
{
    origin.y() += baselineDrop(setting.style) * part.values.number(Property::TextSize) / scale;
    const Affine2 toUser = Eigen::Translation2d(origin) * Eigen::Scaling(1 / scale, -1 / scale);
    const Figure figure = figureOf({.type = NodeType::Text, .lettering = part.lettering}, part.values);
    part.place = setting.toFile * toUser;
    part.bounds = boundsOf(transformed(figure, part.place));
    paintShape(reading, setting, boundsOf(transformed(figure, toUser)), toUser.inverse(), part.values);
    part.values.setNumber(Property::Visible, setting.style.value("visibility", "visible") == "visible" ? 1 : 0);
}

} // namespace

ArtPart textPart(SvgReading& reading, const SvgElement& element, const Setting& setting)
{
    const Mat2 axes = setting.toFile.linear();
    if (std::abs(axes.col(0).normalized().dot(axes.col(1).normalized())) > 1e-4) {
        throw NeedsPicture{"slanted text"};
    }
    std::vector<TextRun> runs;
    TextRun next;
    collectRuns(reading, element, setting, next, runs);
    const double scale = axes.col(1).norm();
    ArtPart group{.name = "Text"};
    Vec2 pen = Vec2::Zero();
    // A chunk runs from one absolute position to the next, and is anchored as a whole.
    for (auto first = runs.begin(); first != runs.end();) {
        const auto end =
            std::find_if(first + 1, runs.end(), [](const TextRun& run) { return run.start[0] || run.start[1]; });
        end[-1].text.chop(end[-1].text.endsWith(' ') ? 1 : 0);
        pen = {first->start[0].value_or(pen.x()), first->start[1].value_or(pen.y())};
        const double left = pen.x() + first->shift.x();
        std::vector<std::pair<ArtPart, Vec2>> parts;
        for (const TextRun& run : std::ranges::subrange(first, end)) {
            reading.budget.addPart();
            double width = 0;
            ArtPart part = partOfRun(reading, run, scale, width);
            parts.emplace_back(std::move(part), pen += run.shift);
            pen.x() += width;
        }
        const QString anchor = first->setting.style.value("text-anchor");
        const double share = anchor == "middle" ? 0.5 : (anchor == "end" ? 1 : 0);
        const bool alone =
            std::ranges::count_if(first, end, [](const TextRun& run) { return !run.text.isEmpty(); }) == 1;
        for (auto& [part, origin] : parts) {
            if (alone && share > 0) {
                part.values.setNumber(Property::TextAlign,
                                      static_cast<int>(share == 1 ? TextAlign::Right : TextAlign::Centre));
            }
            placeRun(reading, part, first++->setting, origin - Vec2(alone ? 0 : share * (pen.x() - left), 0), scale);
            part.bounds.isEmpty() ? void() : group.add(std::move(part));
        }
    }
    return group.children.size() == 1 ? std::move(group.children.front()) : std::move(group);
}

} // namespace keyarc::svg
