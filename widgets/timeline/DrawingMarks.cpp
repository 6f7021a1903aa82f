#include "widgets/timeline/DrawingMarks.h"

#include "widgets/controls/Colors.h"

#include <QPainter>
#include <ranges>

namespace keyarc {

void DrawingMarks::paint(QPainter& painter) const
{
    const Drawings& drawings = guides.editor.clip().drawings;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    double nextHeld = HUGE_VAL;
    for (const auto& [frame, drawing] : drawings | std::views::reverse) {
        const QColor color = colors::fromSrgb(drawing->back().color);
        if (std::ranges::count(*drawing, StrokeSpan::Held, &Stroke::span) > 0) {
            const QRectF hold = guides.blockOf({frame, std::exchange(nextHeld, frame)}, area);
            painter.fillRect(hold.adjusted(0, hold.height() - 2, 0, 0), colors::faded(color, 0.6));
        }
        painter.setBrush(color);
        painter.drawConvexPolygon(QPolygonF{{-7, 0}, {7, 0}, {0, -7}}.translated(
            toPoint({std::floor(guides.time.pixelOf(frame)) + 0.5, area.bottom() + 0.5})));
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

std::optional<double> DrawingMarks::drawingAt(const Vec2& pixel) const
{
    const auto frames = guides.editor.clip().drawings | std::views::keys;
    const auto distance = [&](double frame) { return std::abs(guides.time.pixelOf(frame) - pixel.x()); };
    const auto nearest = std::ranges::min_element(frames, {}, distance);
    return nearest != frames.end() && distance(*nearest) <= 6 && area.contains(toPoint(pixel).toPoint())
        ? std::optional(*nearest)
        : std::nullopt;
}

std::unique_ptr<Drag> DrawingMarks::dragAt(const Pointer& press) const
{
    const auto frame = drawingAt(press.position);
    if (!frame) {
        return {};
    }
    auto drag = guides.operationDrag("drawing.move", press, [from = *frame](double frames, double) {
        return Arguments{{"frame", from}, {"to", from + frames}};
    });
    drag->click = [&editor = guides.editor, at = *frame, deletes = press.control()] {
        deletes ? void(editor.perform("drawing.delete", {{"frame", at}})) : editor.setFrame(at);
    };
    return drag;
}

} // namespace keyarc
