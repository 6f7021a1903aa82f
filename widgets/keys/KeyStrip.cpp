#include "widgets/keys/KeyStrip.h"

#include "core/view/blur/Rates.h"
#include "widgets/controls/Colors.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {
namespace {

constexpr int margin = 10; // Columns kept beyond each side of the view.

/// A cached sprite, since drawing an antialiased polygon is many times slower than copying an image.
const QImage& diamond(const QColor& fill, const QColor& edge, double radius, double ratio)
{
    static std::map<std::tuple<QRgb, QRgb, double, double>, QImage> sprites;
    QImage& sprite = sprites[{fill.rgba(), edge.rgba(), radius, ratio}];
    if (sprite.isNull()) {
        sprite = QImage(QSize(17, 17) * ratio, QImage::Format_ARGB32_Premultiplied);
        sprite.setDevicePixelRatio(ratio);
        sprite.fill(Qt::transparent);
        QPainter painter(&sprite);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(edge, 1.2));
        painter.setBrush(fill);
        paintDiamond(painter, {8.5, 8.5}, radius);
    }
    return sprite;
}

} // namespace

KeyTimes::KeyTimes(const Curve& curve, const Warp* warp)
    : frames(curve.keys.frames())
    , moving(movingSpans(curve))
{
    if (warp) {
        const auto shown = [warp](double frame) { return warp->shownAt(frame); };
        std::ranges::transform(frames, frames.begin(), shown);
        std::ranges::for_each(moving, [&](Vec2& span) { span = {shown(span.x()), shown(span.y())}; });
    }
}

KeyStrip::KeyStrip(const Axis& time, int width)
    : m_time(time)
    , m_columns(width + 2 * margin)
{
}

int KeyStrip::columnOf(double frame) const
{
    return static_cast<int>(std::clamp<double>(m_time.pixelOf(frame) + margin, 0, m_columns.size() - 1));
}

void KeyStrip::add(const KeyTimes& times, const QList<double>& selected, bool editable)
{
    const std::vector<double>& frames = times.frames;
    auto chosen = selected.begin();
    for (auto at = frames.begin(); at != frames.end();) {
        const int column = columnOf(*at);
        const double edge = column + 1 == std::ssize(m_columns) ? HUGE_VAL : m_time.numberAt(column + 1 - margin);
        // The next column's first key is usually close, so look there before searching them all.
        const auto limit = frames.end() - at > 16 && at[16] >= edge ? at + 16 : frames.end();
        const auto next = std::lower_bound(at + 1, limit, edge);
        const auto past =
            std::upper_bound(chosen, chosen + std::min<qsizetype>(next - at, selected.end() - chosen), next[-1]);
        m_columns[column] |=
            (past > chosen ? Selected : 0) | (past - chosen < next - at ? (editable ? Plain : Locked) : 0);
        chosen = past;
        at = next;
    }
    const auto first =
        std::ranges::lower_bound(times.moving, m_time.numberAt(-margin), {}, [](const Vec2& span) { return span.y(); });
    for (auto span = first; span != times.moving.end() && columnOf(span->x()) + 1 < std::ssize(m_columns); ++span) {
        const int end = columnOf(span->y());
        for (int column = columnOf(span->x()); column < end; ++column) {
            m_columns[column] |= Moving;
        }
    }
}

std::vector<std::pair<int, int>> KeyStrip::holds() const
{
    std::vector<std::pair<int, int>> spans;
    int since = -1;
    for (int column = 0; column < std::ssize(m_columns); ++column) {
        if ((m_columns[column] & AnyKey) != 0) {
            if (since >= 0 && !spans.empty() && spans.back().second == since - margin) {
                spans.back().second = column - margin;
            } else if (since >= 0) {
                spans.emplace_back(since - margin, column - margin);
            }
            since = column;
        }
        since = (m_columns[column] & Moving) != 0 ? -1 : since;
    }
    return spans;
}

void KeyStrip::paint(QPainter& painter, int middle, double radius) const
{
    for (const auto& [from, to] : holds()) {
        painter.fillRect(from, middle - 3, to - from, 7, colors::faded(colors::keyed, 0.38));
    }
    const auto marksAt = [&](int column) {
        return column >= 0 && column < std::ssize(m_columns) ? m_columns[column] & AnyKey : 0;
    };
    // Where diamonds would hide each other, the whole row has ticks instead.
    int keys = 0;
    int crowded = 0;
    for (int column = 1; column + 1 < std::ssize(m_columns); ++column) {
        keys += int(marksAt(column) != 0);
        crowded += int(marksAt(column) != 0
                       && (marksAt(column + 1) | marksAt(column + 2) | marksAt(column + 3) | marksAt(column + 4)) != 0);
    }
    for (int column = 1; column + 1 < std::ssize(m_columns); ++column) {
        const int marks = marksAt(column);
        if (marks == 0) {
            continue;
        }
        const QColor plain = (marks & Plain) != 0 ? colors::text.darker(112) : colors::line.lighter(130);
        const QColor fill = (marks & Selected) != 0 ? colors::selected : plain;
        if (crowded > std::max(keys / 5, 8)) {
            const int from = column;
            while (marksAt(column + 1) == marks) {
                ++column;
            }
            const int half = (marks & Selected) != 0 ? 6 : 4;
            painter.fillRect(from - margin, middle - half, column - from + 1, 2 * half + 1, colors::faded(fill, 0.8));
            continue;
        }
        // Selected keys are larger and edged in white. A diamond is hollow if only some of its keys are selected.
        const bool partly = (marks & Selected) != 0 && marks != Selected;
        const QColor edge = marks == Selected ? Qt::white : partly ? colors::selected : colors::well;
        painter.drawImage(column - margin - 8, middle - 8,
                          diamond(partly ? colors::well : fill, edge, radius + (marks == Selected ? 0.7 : 0),
                                  painter.device()->devicePixelRatioF()));
    }
}

} // namespace keyarc
