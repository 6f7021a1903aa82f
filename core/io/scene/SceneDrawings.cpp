#include "core/io/scene/SceneDrawings.h"

namespace keyarc::json {
namespace {

Json writeStroke(double frame, const Stroke& stroke)
{
    Json object{
        {"frame", number(frame)}, {"color", numbers({stroke.color.data(), 3})}, {"width", number(stroke.width)}};
    if (stroke.span != StrokeSpan::Frame) {
        object["span"] = strokeSpanNames[static_cast<int>(stroke.span)].toStdString();
    }
    if (stroke.inPicture) {
        object["inPicture"] = true;
    }
    if (!stroke.text.isEmpty()) {
        object["text"] = stroke.text.toStdString();
    }
    std::vector<double> points;
    std::ranges::for_each(stroke.points, [&](const Vec3& at) { points.insert(points.end(), at.begin(), at.end()); });
    object["points"] = packed(points);
    if (!stroke.pressures.empty()) {
        object["pressures"] = packed(stroke.pressures);
    }
    return object;
}

Stroke readStroke(const Field& field)
{
    Stroke stroke{.inPicture = field.isSet("inPicture")};
    const std::vector<double> points = field.required("points").numbers(3);
    if (points.empty() || std::ssize(points) / 3 > limits::strokePoints) {
        field.fail(QString("a stroke has from 1 to %1 points").arg(limits::strokePoints));
    }
    for (std::size_t index = 0; index < points.size(); index += 3) {
        stroke.points.emplace_back(&points[index]);
    }
    if (const auto pressures = field.find("pressures")) {
        stroke.pressures = pressures->exactly(static_cast<int>(stroke.points.size()));
        std::ranges::for_each(stroke.pressures, [](double& pressure) { pressure = std::clamp(pressure, 0.0, 1.0); });
    }
    if (const auto color = field.find("color")) {
        stroke.color = Vec3(color->exactly(3).data()).cwiseMax(0).cwiseMin(1);
    }
    if (const auto width = field.find("width")) {
        stroke.width = width->number(0, widestStroke);
    }
    if (const auto span = field.find("span")) {
        stroke.span = static_cast<StrokeSpan>(span->choice(strokeSpanNames));
    }
    if (const auto text = field.find("text")) {
        stroke.text = text->text();
    }
    return stroke;
}

} // namespace

void writeDrawings(const Clip& clip, Json& object)
{
    for (const auto& [frame, drawing] : clip.drawings) {
        for (const Stroke& stroke : *drawing) {
            object["strokes"].push_back(writeStroke(frame, stroke));
        }
    }
}

void readDrawings(Clip& clip, const Field& object)
{
    object.each("strokes", [&](const Field& field) {
        const double frame = field.required("frame").frame();
        Stroke stroke = readStroke(field);
        clip.drawings.try_emplace(frame).first->second.edit().push_back(std::move(stroke));
    });
}

} // namespace keyarc::json
