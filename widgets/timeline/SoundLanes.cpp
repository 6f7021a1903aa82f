#include "widgets/timeline/SoundLanes.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

#include <QPainter>

namespace keyarc {
namespace {

constexpr double fadeGrip = 7; // Pixels.

} // namespace

FrameRange SoundLanes::rangeOf(const SoundStrip& strip) const
{
    const double fps = m_guides.editor.document().fps;
    const auto voice = m_sound.voiceOf(strip);
    return voice ? voice->range(fps) : FrameRange{strip.start, strip.start + fps};
}

void SoundLanes::layOut(int top)
{
    constexpr int mostLanes = 6;
    const std::vector<SoundStrip>& sounds = m_guides.editor.clip().sounds;
    m_top = top;
    if (m_guides.editor.inGesture() && m_count > 0 && m_lanes.size() <= sounds.size()) {
        m_lanes.resize(sounds.size(), m_count - 1);
        return;
    }
    // Earlier sounds choose first, so that adding one moves no other.
    std::vector<std::vector<FrameRange>> taken;
    m_lanes.clear();
    for (const SoundStrip& strip : sounds) {
        const FrameRange own = rangeOf(strip);
        const auto isFree = [&](const std::vector<FrameRange>& lane) {
            return std::ranges::none_of(lane,
                                        [&](const FrameRange& at) { return at.start < own.end && own.start < at.end; });
        };
        const int lane = std::min(int(std::ranges::find_if(taken, isFree) - taken.begin()), mostLanes - 1);
        taken.resize(std::max<std::size_t>(taken.size(), lane + 1));
        taken[lane].push_back(own);
        m_lanes.push_back(lane);
    }
    m_count = int(taken.size());
}

QRect SoundLanes::laneOf(int index) const
{
    const int lane = index < std::ssize(m_lanes) ? m_lanes[index] : 0;
    return {0, m_top + lane * laneHeight(), m_guides.view.width(), laneHeight()};
}

Vec2 SoundLanes::fadesOf(const SoundStrip& strip) const
{
    const FrameRange range = rangeOf(strip);
    const double fps = m_guides.editor.document().fps;
    return {m_guides.time.pixelOf(std::min(range.start + strip.fadeIn * fps, range.end)),
            m_guides.time.pixelOf(std::max(range.end - strip.fadeOut * fps, range.start))};
}

void SoundLanes::paint(QPainter& painter) const
{
    for (int index = 0; const SoundStrip& strip : m_guides.editor.clip().sounds) {
        const QRect lane = laneOf(index++);
        const QRectF block = m_guides.blockOf(rangeOf(strip), lane);
        if (!block.intersects(lane)) {
            continue;
        }
        const QColor color = strip.muted ? colors::dimText : colors::sound;
        painter.fillRect(block, color.darker(400));
        if (const auto voice = m_sound.voiceOf(strip)) {
            m_guides.paintWaveform(painter, *voice, lane, 0.7);
        }

        // The gain's outline: up the fade in, along the top, and down the fade out.
        const Vec2 fades = fadesOf(strip);
        const QPointF risen = toPoint({fades[0], block.top() + 0.5});
        const QPointF falling = toPoint({fades[1], block.top() + 0.5});
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(color.lighter(115), 1));
        painter.drawPolyline(QPolygonF{toPoint({m_guides.time.pixelOf(strip.start), block.bottom()}), risen, falling,
                                       toPoint({m_guides.time.pixelOf(rangeOf(strip).end), block.bottom()})});
        painter.setRenderHint(QPainter::Antialiasing, false);
        if (block.width() > 4 * fadeGrip) {
            painter.fillRect(QRectF(risen.x(), block.top(), 5, 5), color.lighter(125));
            painter.fillRect(QRectF(falling.x() - 5, block.top(), 5, 5), color.lighter(125));
        }

        const QString volume = strip.muted ? "  muted"
            : strip.volume != 1            ? "  " + formatNumber(strip.volume, 2) + "×"
                                           : "";
        const QRectF room = block.intersected(lane).adjusted(9, 0, -4, 0);
        const QString name =
            painter.fontMetrics().elidedText(strip.sound->name.left(60) + volume, Qt::ElideMiddle, int(room.width()));
        const int flags = Qt::AlignLeft | Qt::AlignBottom | Qt::TextSingleLine;
        painter.fillRect(painter.boundingRect(room, flags, name), colors::faded(colors::well, 0.55));
        painter.setPen(colors::text);
        painter.drawText(room, flags, name);
    }
}

std::optional<int> SoundLanes::soundAt(const Vec2& pixel) const
{
    const std::vector<SoundStrip>& sounds = m_guides.editor.clip().sounds;
    for (int index = int(sounds.size()) - 1; index >= 0; --index) {
        if (m_guides.blockOf(rangeOf(sounds[index]), laneOf(index)).adjusted(-2, 0, 2, 0).contains(toPoint(pixel))) {
            return index;
        }
    }
    return {};
}

SoundLanes::Part SoundLanes::partAt(int index, const Vec2& pixel) const
{
    const SoundStrip& strip = m_guides.editor.clip().sounds[index];
    const QRectF block = m_guides.blockOf(rangeOf(strip), laneOf(index));
    if (block.width() <= 4 * fadeGrip || !m_sound.voiceOf(strip)) {
        return Part::Body;
    }
    const Vec2 fades = fadesOf(strip);
    const auto grips = [&](double x) {
        return pixel.y() < block.top() + fadeGrip + 2 && std::abs(pixel.x() - x) <= fadeGrip;
    };
    if (grips(fades[0] + 2) || grips(fades[1] - 2)) {
        return grips(fades[0] + 2) ? Part::FadeIn : Part::FadeOut;
    }
    return pixel.x() < block.left() + 5 ? Part::Start : pixel.x() > block.right() - 5 ? Part::End : Part::Body;
}

std::unique_ptr<Drag> SoundLanes::dragAt(const Pointer& press) const
{
    const auto index = soundAt(press.position);
    if (!index) {
        return {};
    }
    const SoundStrip strip = m_guides.editor.clip().sounds[*index];
    const auto voice = m_sound.voiceOf(strip);
    const double fps = m_guides.editor.document().fps;
    const double length = voice ? voice->seconds() : 0;
    const double whole = voice ? voice->samples->seconds() : 0;
    const Part part = press.shift() ? Part::Body : partAt(*index, press.position);

    const auto changes = [=](double frames, double down) -> Arguments {
        const double seconds = frames / fps;
        const double spare = std::max(length - 1 / fps, 0.0); // A frame of it always stays.
        if (press.control() && !press.shift()) {
            return {{"volume", std::clamp(snapped(strip.volume - down / 80, 0.01), 0.0, loudestVolume)}};
        }
        switch (part) {
        case Part::Start: {
            const double cut = std::clamp(seconds, -strip.from, spare);
            return {{"trim_in", strip.from + cut}, {"start", strip.start + (cut == seconds ? frames : cut * fps)}};
        }
        case Part::End: {
            const double to = strip.from + length + std::max(seconds, -spare);
            return {{"trim_out", to < whole - 1e-9 ? to : 0}};
        }
        case Part::FadeIn: return {{"fade_in", std::clamp(std::min(strip.fadeIn, length) + seconds, 0.0, length)}};
        case Part::FadeOut: return {{"fade_out", std::clamp(std::min(strip.fadeOut, length) - seconds, 0.0, length)}};
        default: return {{"start", std::clamp(strip.start + frames, -limits::frame, limits::frame)}};
        }
    };
    return m_guides.operationDrag(press.shift() ? "sound.duplicate" : "sound.edit", press,
                                  [changes, number = *index + 1](double frames, double down) {
                                      Arguments arguments = changes(frames, down);
                                      arguments["sound"] = number;
                                      return arguments;
                                  });
}

QString SoundLanes::hintAt(const Vec2& pixel) const
{
    const auto index = soundAt(pixel);
    if (!index) {
        return {};
    }
    const Part part = partAt(*index, pixel);
    return QString(part == Part::Body                             ? "Drag: move this sound"
                       : part == Part::Start || part == Part::End ? "Drag: trim this sound"
                                                                  : "Drag: fade this sound")
        + "   ·   Ctrl+drag up or down: volume   ·   Shift+drag: copy   ·   Double-click: edit   ·   Right click: more";
}

Qt::CursorShape SoundLanes::cursorAt(const Vec2& pixel) const
{
    const auto index = soundAt(pixel);
    return index && partAt(*index, pixel) != Part::Body ? Qt::SizeHorCursor : Qt::ArrowCursor;
}

} // namespace keyarc
