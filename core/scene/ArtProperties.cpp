#include "core/scene/ArtProperties.h"

#include "core/scene/Art.h"
#include "core/scene/PropertyUses.h"

namespace keyarc {
namespace {

bool isFigure(NodeType type, uses::Values)
{
    return infoOf(type).figure;
}

/// `Switch` turns the fill or the stroke on.
template <Property Switch>
bool paints(NodeType type, uses::Values values)
{
    return infoOf(type).figure && values.flag(Switch);
}

template <Property Switch, Property Gradient, GradientKind Least>
bool grades(NodeType type, uses::Values values)
{
    return paints<Switch>(type, values) && values.choice<GradientKind>(Gradient) >= Least;
}

bool isDashed(NodeType type, uses::Values values)
{
    return paints<Property::StrokeWidth>(type, values)
        && (values.flag(Property::DashGap) || values.length(Property::MoreDashes) > 0);
}

bool composites(NodeType type, uses::Values)
{
    return infoOf(type).flat || infoOf(type).groups;
}

template <const BrushProperties& Brush, Property Switch>
std::vector<PropertyInfo> brushRows(const QString& group, const QString& title, Topic topic)
{
    using T = ValueType;
    const auto linear = grades<Switch, Brush.gradient, GradientKind::Linear>;
    const auto radial = grades<Switch, Brush.gradient, GradientKind::Radial>;
    // clang-format off
    return {
        {.id = Brush.opacity, .name = group + ".opacity", .label = title + " opacity", .topic = topic,
         .help = "Of the " + group + " alone", .defaults = {1}, .minimum = 0, .maximum = 1, .step = 0.005,
         .applies = paints<Switch>},
        {.id = Brush.gradient, .name = group + ".gradient", .label = title + " gradient", .topic = topic,
         .help = "Takes the place of the colour", .type = T::Choice, .defaults = {0}, .keyable = false,
         .choices = {"none", "linear", "radial"}, .applies = paints<Switch>},
        {.id = Brush.start, .name = group + ".start", .label = title + " from", .topic = topic,
         .help = "Where the gradient begins, or its centre. The Gradient tool drags it", .type = T::Vector,
         .defaults = {0, 0, 0}, .applies = linear, .length = true},
        {.id = Brush.end, .name = group + ".end", .label = title + " to", .topic = topic,
         .help = "Where the gradient ends", .type = T::Vector, .defaults = {0, 0, 0}, .applies = linear, .length = true},
        {.id = Brush.aspect, .name = group + ".aspect", .label = title + " roundness", .topic = topic,
         .help = "The gradient's width over its length", .defaults = {1}, .minimum = 1e-3, .maximum = 1e3,
         .step = 0.005, .applies = radial},
        {.id = Brush.focus, .name = group + ".focus", .label = title + " highlight", .topic = topic,
         .help = "Where the first colour lies, from the centre", .type = T::Vector, .defaults = {0, 0, 0},
         .applies = radial, .length = true},
        {.id = Brush.stops[0], .name = group + ".stops", .label = title + " stop", .topic = topic,
         .help = "How far along the gradient this colour lies", .type = T::List, .defaults = {0}, .minimum = 0,
         .maximum = 1, .step = 0.005, .applies = linear, .sizes = true},
        {.id = Brush.stops[1], .name = group + ".stopColors", .label = title + " colour", .topic = topic,
         .help = "The colour at this stop", .type = T::Vectors, .defaults = {0}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = linear, .colors = true},
        {.id = Brush.stops[2], .name = group + ".stopAlphas", .label = title + " alpha", .topic = topic,
         .help = "The opacity at this stop", .type = T::List, .defaults = {1}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = linear},
    };
    // clang-format on
}

} // namespace

std::vector<PropertyInfo> artProperties()
{
    using namespace uses;
    using P = Property;
    using T = ValueType;
    const auto stroked = paints<P::StrokeWidth>;
    // clang-format off
    std::vector<PropertyInfo> rows{
        {.id = P::CornerRadius, .name = "cornerRadius", .label = "Corner radius", .topic = Topic::Shape,
         .help = "Rounds the corners, as far as the sides have room", .defaults = {0}, .minimum = 0, .step = 0.002,
         .applies = [](NodeType type, Values) {
             return type == NodeType::Rectangle || type == NodeType::Polygon || type == NodeType::Star; },
         .seldom = true, .length = true},
        {.id = P::Sides, .name = "corners", .label = "Corners", .topic = Topic::Shape,
         .help = "Those of a polygon, or the tips of a star", .type = T::Integer, .defaults = {5}, .minimum = 3,
         .maximum = 200, .step = 0.05,
         .applies = [](NodeType type, Values) { return type == NodeType::Polygon || type == NodeType::Star; },
         .seldom = true},
        {.id = P::InnerRadius, .name = "innerRadius", .label = "Inner radius", .topic = Topic::Shape,
         .help = "As a share of the tips' radius", .defaults = {0.5}, .minimum = 0, .maximum = 1, .step = 0.003,
         .applies = is<NodeType::Star>, .seldom = true},

        {.id = P::Compositing, .name = "blend", .label = "Blend mode", .topic = Topic::Compositing,
         .help = "How it mixes with the flat art below it", .type = T::Choice, .defaults = {0}, .keyable = false,
         .choices = {"normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
                     "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color",
                     "luminosity", "add"},
         .applies = composites},
        {.id = P::MatteSource, .name = "matte.node", .label = "Matte", .topic = Topic::Compositing,
         .help = "Shows it only where this shape, picture or group is", .type = T::Node, .defaults = {noNode},
         .keyable = false, .applies = composites},
        {.id = P::MatteKind, .name = "matte.mode", .label = "Matte as", .topic = Topic::Compositing,
         .help = "By the matte's alpha, its opposite or its brightness. Only a clip is still drawn itself",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = {"alpha", "inverted", "luminance", "clip"},
         .applies = names<P::MatteSource>},
        {.id = P::PicksWhole, .name = "picksWhole", .label = "Pick as one", .topic = Topic::Compositing,
         .help = "A click on any part selects the group. Click again for the part", .type = T::Flag, .defaults = {1},
         .keyable = false, .applies = [](NodeType type, Values) { return infoOf(type).groups; }},
        {.id = P::SlotDrawing, .name = "drawing", .label = "Drawing", .topic = Topic::Slot,
         .help = "Which of its children it shows", .type = T::Node, .defaults = {noNode},
         .applies = is<NodeType::Slot>},

        {.id = P::TextSize, .name = "text.size", .label = "Font size", .topic = Topic::Text, .help = "The height of an em",
         .defaults = {1}, .minimum = 0, .step = 0.005, .applies = is<NodeType::Text>, .length = true},
        {.id = P::Tracking, .name = "text.tracking", .label = "Tracking", .topic = Topic::Text,
         .help = "Space that is added between letters, in thousandths of an em", .defaults = {0}, .step = 1,
         .applies = is<NodeType::Text>},
        {.id = P::Leading, .name = "text.leading", .label = "Line spacing", .topic = Topic::Text,
         .help = "From one baseline to the next, in ems", .defaults = {1.2}, .unit = "×", .step = 0.005,
         .applies = is<NodeType::Text>},
        {.id = P::TextAlign, .name = "text.align", .label = "Align", .topic = Topic::Text,
         .help = "Which part of each line lies at the node's origin", .type = T::Choice, .defaults = {0},
         .choices = {"centre", "left", "right"}, .applies = is<NodeType::Text>},

        {.id = P::PointStarts, .name = "starts", .label = "Starts", .type = T::List, .defaults = {0}, .minimum = 0,
         .maximum = 2, .keyable = false, .perPoint = true},
        {.id = P::OutlineBasis, .name = "curve", .label = "Curve", .topic = Topic::Outline,
         .help = "A Bézier curve passes through its points. A B-spline is drawn toward them, by their weights",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = {"bezier", "bspline"},
         .applies = is<NodeType::Outline>},
        {.id = P::EditsPoints, .name = "editsPoints", .label = "Edit points", .topic = Topic::Outline,
         .help = "Show its points, and key them with the pose. A double click on it turns this on", .type = T::Flag,
         .defaults = {1}, .keyable = false, .applies = is<NodeType::Outline>},

        {.id = P::Filled, .name = "filled", .label = "Filled", .topic = Topic::Fill,
         .help = "With the node's colour, or a gradient", .type = T::Flag, .defaults = {1}, .applies = isFigure},
        {.id = P::FillRule, .name = "fill.rule", .label = "Fill rule", .topic = Topic::Fill,
         .help = "Even-odd makes a hole of any contour within another. Nonzero does so only if it runs the other way",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = {"nonzero", "even-odd"},
         .applies = [](NodeType type, Values values) { return type == NodeType::Outline && values.flag(P::Filled); }},

        {.id = P::StrokeWidth, .name = "stroke.width", .label = "Stroke width", .topic = Topic::Stroke,
         .help = "0 for no stroke", .defaults = {0}, .minimum = 0, .step = 0.002, .applies = isFigure, .length = true},
        {.id = P::StrokeColor, .name = "stroke.color", .label = "Stroke colour", .topic = Topic::Stroke,
         .help = "Red, green and blue", .type = T::Color, .defaults = {0.95, 0.95, 0.95}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = stroked},
        {.id = P::TrimStart, .name = "trim.start", .label = "Trim start", .topic = Topic::Stroke,
         .help = "The share of its length at which the stroke begins", .defaults = {0}, .minimum = 0, .maximum = 1,
         .step = 0.003, .applies = stroked},
        {.id = P::TrimEnd, .name = "trim.end", .label = "Trim end", .topic = Topic::Stroke,
         .help = "Key this from 0 to 1, and the line draws itself on", .defaults = {1}, .minimum = 0, .maximum = 1,
         .step = 0.003, .applies = stroked},
        {.id = P::TrimOffset, .name = "trim.offset", .label = "Trim offset", .topic = Topic::Stroke,
         .help = "Moves both ends along. 1 is once round", .defaults = {0}, .step = 0.003, .applies = stroked},
        {.id = P::StrokeJoin, .name = "stroke.join", .label = "Joins", .topic = Topic::Stroke,
         .help = "The shape of its corners", .type = T::Choice, .defaults = {0},
         .choices = {"round", "miter", "bevel"}, .applies = stroked},
        {.id = P::MiterLimit, .name = "stroke.miterLimit", .label = "Miter limit", .topic = Topic::Stroke,
         .help = "A corner that would be longer than this many widths is bevelled", .defaults = {4}, .minimum = 1,
         .maximum = 1000, .step = 0.02,
         .applies = [](NodeType type, Values values) {
             return paints<P::StrokeWidth>(type, values) && values.number(P::StrokeJoin) == 1; }},
        {.id = P::StrokeCap, .name = "stroke.cap", .label = "Caps", .topic = Topic::Stroke,
         .help = "The shape of its ends", .type = T::Choice, .defaults = {0}, .choices = {"round", "butt", "square"},
         .applies = stroked},
        {.id = P::StrokeBehind, .name = "stroke.behind", .label = "Behind the fill", .topic = Topic::Stroke,
         .help = "Only its outer half shows, which suits letters", .type = T::Flag, .defaults = {0}, .keyable = false,
         .applies = stroked},
        {.id = P::Dash, .name = "stroke.dash", .label = "Dash", .topic = Topic::Stroke,
         .help = "The length of each. With round caps, 0 gives dots", .defaults = {0}, .minimum = 0, .step = 0.002,
         .applies = stroked, .length = true},
        {.id = P::DashGap, .name = "stroke.gap", .label = "Gap", .topic = Topic::Stroke,
         .help = "Between dashes. 0 for a solid line", .defaults = {0}, .minimum = 0, .step = 0.002,
         .applies = stroked, .length = true},
        {.id = P::MoreDashes, .name = "stroke.moreDashes", .label = "Dash or gap", .topic = Topic::Stroke,
         .help = "Further dashes and gaps in turn, before the pattern repeats", .type = T::List, .defaults = {0},
         .minimum = 0, .step = 0.002, .applies = stroked, .length = true, .sizes = true},
        {.id = P::DashOffset, .name = "stroke.dashOffset", .label = "Dash offset", .topic = Topic::Stroke,
         .help = "Key this to make the dashes march", .defaults = {0}, .step = 0.002, .applies = isDashed,
         .length = true},
    };
    // clang-format on
    std::ranges::move(brushRows<fillBrush, P::Filled>("fill", "Fill", Topic::Fill), std::back_inserter(rows));
    std::ranges::move(brushRows<strokeBrush, P::StrokeWidth>("stroke", "Stroke", Topic::Stroke),
                      std::back_inserter(rows));
    return rows;
}

} // namespace keyarc
