#include "widgets/timeline/Scrubber.h"

#include "widgets/controls/Colors.h"

#include <QPainter>
#include <ranges>
#include <utility>

namespace keyarc {

namespace {

constexpr int keysHeight = 22;

} // namespace

Scrubber::Scrubber(Editor& editor, const SoundTrack& sound)
    : TimeView(editor, sound)
{
    setAccessibleName("Timeline");
    setFixedHeight(rulerHeight + keysHeight);
    connect(&editor, &Editor::documentChanged, this, [this, &editor] {
        setFixedHeight(soundLane().bottom() + 1 + (editor.clip().markers.empty() ? 0 : Guides::markerHeight));
    });
    connect(&editor, &Editor::opened, this, &Scrubber::frameClip);
}

QRect Scrubber::soundLane() const
{
    return {0, rulerHeight + keysHeight, width(), editor().clip().sound ? 36 : 0};
}

std::unique_ptr<Drag> Scrubber::contentDragAt(const Pointer& press)
{
    return soundLane().contains(toPoint(press.position).toPoint()) ? guides().soundDrag(press) : scrubDrag(press);
}

void Scrubber::frameClip()
{
    m_framedRange.reset();
    invalidate();
}

void Scrubber::prepare()
{
    const Vec2 range(editor().clip().start, editor().clip().end);
    if (std::exchange(m_framedRange, range) != range) {
        frameTime(range.x(), range.y());
    }
}

void Scrubber::paintContent(QPainter& painter)
{
    const Clip& clip = editor().clip();
    const double middle = rulerHeight + keysHeight / 2.0;
    if (clip.sound) {
        guides().paintSound(painter, sound(), soundLane(), 0.85);
        painter.setPen(colors::dimText);
        painter.drawText(soundLane().adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignTop | Qt::TextSingleLine,
                         clip.sound->name.left(60));
    }
    const bool selection = !editor().selection().nodes.empty();
    const std::vector<double> frames = shownKeyFrames(clip, editor().selectedChannels());
    painter.setPen(QPen(colors::well, 1));
    painter.setBrush(selection ? colors::keyed : colors::dimText);
    for (auto at = std::ranges::lower_bound(frames, timeAxis().numberAt(-6));
         at != frames.end() && *at < timeAxis().numberAt(width() + 6);) {
        const double x = std::floor(timeAxis().pixelOf(*at));
        const bool crowded = (at + 1 != frames.end() && (at[1] - *at) * timeAxis().scale < 6)
            || (at != frames.begin() && (*at - at[-1]) * timeAxis().scale < 6);
        painter.setRenderHint(QPainter::Antialiasing, !crowded);
        crowded ? painter.fillRect(QRectF(x, middle - 4, 1, 8), painter.brush())
                : paintDiamond(painter, {x + 0.5, middle}, 5.5);
        at = std::lower_bound(at + 1, frames.end(), timeAxis().numberAt(x + 1));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors::changed, 2));
    painter.setBrush(Qt::NoBrush);
    for (const double frame : clip.unkeyed | std::views::keys) {
        painter.drawEllipse(toPoint({std::floor(timeAxis().pixelOf(frame)) + 0.5, middle}), 7, 7);
    }
}

} // namespace keyarc
