#include "core/ops/subjects/Subjects.h"

#include <ranges>

namespace keyarc {
namespace {

void addStroke(Call& call)
{
    const QList<double> numbers = call.numbers("points");
    const QList<double> pressures = call.has("pressures") ? call.numbers("pressures") : QList<double>();
    const auto count = numbers.size() / 3;
    if (count == 0 || count > limits::strokePoints || numbers.size() % 3 != 0) {
        throw BadArguments(
            QString("points must have three numbers for each of 1 to %1 points").arg(limits::strokePoints));
    }
    if (!pressures.isEmpty() && pressures.size() != count) {
        throw BadArguments("pressures must have a number for each point");
    }
    Stroke stroke{.inPicture = call.flag("in_picture"),
                  .color = call.vector("color").cwiseMax(0).cwiseMin(1),
                  .width = call.number("width"),
                  .span = static_cast<StrokeSpan>(call.choice("span")),
                  .text = call.has("text") ? call.text("text") : QString()};
    for (int point = 0; point < count; ++point) {
        stroke.points.emplace_back(&numbers[3LL * point]);
    }
    std::ranges::transform(pressures, std::back_inserter(stroke.pressures),
                           [](double pressure) { return std::clamp(pressure, 0.0, 1.0); });
    call.editClip().drawings.try_emplace(call.number("frame")).first->second.edit().push_back(std::move(stroke));
}

Drawings::iterator drawingOn(Drawings& drawings, double frame)
{
    const auto found = drawings.find(frame);
    if (found == drawings.end()) {
        throw Error("There is no drawing on frame " + formatNumber(frame));
    }
    return found;
}

Drawing::iterator strokeOf(Drawing& drawing, double index)
{
    if (index < 0 || index >= double(drawing.size())) {
        throw Error("That drawing has no stroke " + formatNumber(index));
    }
    return drawing.begin() + static_cast<std::ptrdiff_t>(index);
}

void eraseStrokes(Call& call)
{
    const QList<double> frames = call.numbers("frames");
    const QList<double> strokes = call.numbers("strokes");
    if (frames.size() != strokes.size()) {
        throw BadArguments("frames and strokes must be equally long");
    }
    std::set<std::pair<double, double>> gone;
    for (int index = 0; index < frames.size(); ++index) {
        gone.emplace(frames[index], std::floor(strokes[index]));
    }
    Drawings& drawings = call.editClip().drawings;
    for (const auto& [frame, index] : gone | std::views::reverse) {
        Drawing& drawing = drawingOn(drawings, frame)->second.edit();
        drawing.erase(strokeOf(drawing, index));
    }
    std::erase_if(drawings, [](const auto& entry) { return entry.second->empty(); });
}

void moveDrawing(Call& call)
{
    Drawings& drawings = call.editClip().drawings;
    const double from = drawingOn(drawings, call.number("frame"))->first;
    drawings = movedDrawings(drawings, [&](double frame) { return frame == from ? call.number("to") : frame; });
}

} // namespace

void declareDrawings(OperationTable& table)
{
    const QString menu = "View/Draw Over";
    const Stroke usual;
    const Parameter frame = parameter::frame("frame", "In place of the playhead's frame").hidden();
    const auto atPlayhead = [](const Query& query, Form& form) { form["frame"].value = query.editor.frame(); };
    const Need drawn{"The clip has no drawings",
                     [](const Query& query) { return !query.editor.clip().drawings.empty(); }};

    table.push_back(
        {.id = "drawing.stroke",
         .label = "Draw Stroke",
         .summary = "Add a line or a note to the drawing on a frame",
         .parameters = {parameter::other(ParameterType::Numbers, "points", "X, Y and Z of each point in turn"),
                        parameter::other(ParameterType::Numbers, "pressures", "0 to 1 for each point"),
                        parameter::flag("in_picture", "Points are heights of the camera's picture, from its centre"),
                        parameter::vector("color", "Colour", numberList(usual.color)),
                        parameter::number("width", "Pixels in a picture 720 high", usual.width,
                                          {.minimum = 0, .maximum = widestStroke}),
                        parameter::choice("span", "How long it shows", strokeSpanNames.front(), strokeSpanNames),
                        parameter::text("text", "A note to write at the first point"), frame},
         .propose = atPlayhead,
         .run = addStroke});
    table.push_back({.id = "drawing.erase",
                     .label = "Erase Strokes",
                     .summary = "Remove strokes from drawings",
                     .parameters = {parameter::other(ParameterType::Numbers, "frames", "The frame of each stroke"),
                                    parameter::other(ParameterType::Numbers, "strokes", "Its place there, from 0")},
                     .needs = drawn,
                     .run = eraseStrokes});
    table.push_back({.id = "drawing.note",
                     .label = "Edit Note",
                     .summary = "Change the text of a note",
                     .parameters = {frame, parameter::integer("stroke", "Its place in the drawing, from 0", 0, 0, 1e9),
                                    parameter::text("text", "Text")},
                     .needs = drawn,
                     .propose = atPlayhead,
                     .run = [](Call& call) {
                         Drawing& drawing = drawingOn(call.editClip().drawings, call.number("frame"))->second.edit();
                         strokeOf(drawing, call.number("stroke"))->text = call.text("text");
                     }});
    table.push_back({.id = "drawing.move",
                     .label = "Move Drawing",
                     .summary = "Move a drawing to another frame, where it joins any that is there",
                     .parameters = {frame, parameter::frame("to", "Its new frame")},
                     .needs = drawn,
                     .propose = atPlayhead,
                     .run = moveDrawing});
    table.push_back({.id = "drawing.delete",
                     .label = "Delete Drawing",
                     .summary = "Delete all that was drawn on the playhead's frame",
                     .menu = menu,
                     .group = 3,
                     .parameters = {frame},
                     .needs = drawn,
                     .propose = atPlayhead,
                     .run = [](Call& call) {
                         Drawings& drawings = call.editClip().drawings;
                         drawings.erase(drawingOn(drawings, call.number("frame")));
                     }});
    table.push_back({.id = "drawing.clear",
                     .label = "Delete All Drawings",
                     .summary = "Delete all that was drawn over this clip",
                     .menu = menu,
                     .group = 3,
                     .needs = drawn,
                     .run = [](Call& call) { call.editClip().drawings.clear(); }});
}

} // namespace keyarc
