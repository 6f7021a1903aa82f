#include "widgets/clips/StripView.h"

#include "core/base/Numbers.h"
#include "core/edit/clips/Strips.h"
#include "core/sequence/Sequence.h"
#include "core/sequence/TrackTiming.h"
#include "widgets/clips/StripDrags.h"
#include "widgets/controls/Colors.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QMimeData>
#include <QScrollBar>

namespace keyarc {
namespace {

/// Each clip has a hue of its own, and those that follow each other are far apart.
QColor tintOf(const Clip& clip, const Strip& strip)
{
    constexpr int goldenAngle = 137;
    QStringList seen;
    for (const StripTrack& track : clip.tracks) {
        for (auto other = track.strips.begin(); other != track.strips.end() && !seen.contains(strip.clip); ++other) {
            seen.contains(other->clip) ? void() : void(seen << other->clip);
        }
    }
    return QColor::fromHsv(static_cast<int>(210 + goldenAngle * seen.indexOf(strip.clip)) % 360, 105, 132);
}

} // namespace

QString stripLabel(const Strip& strip)
{
    QStringList parts{strip.clip + (strip.repeats == 1 ? "" : " ×" + formatNumber(strip.repeats, 2))};
    strip.speed == 1 ? void() : void(parts << formatNumber(strip.speed, 2) + "× speed");
    strip.reversed ? void(parts << "reversed") : void();
    strip.mirrored ? void(parts << "mirrored") : void();
    return parts.join(", ");
}

StripView::StripView(SceneEditor& editor, const SoundTrack& sound, const QTreeWidget& rows)
    : TimeView(editor, sound)
    , m_rows(rows)
{
    setAccessibleName("Strips");
    setAcceptDrops(true);
    for (const auto signal : {&SceneEditor::clipChosen, &SceneEditor::opened}) {
        connect(&editor, signal, this, [this] { m_framed = false; });
    }
    connect(rows.verticalScrollBar(), &QScrollBar::valueChanged, this, &TimeView::invalidate);
    connect(&editor, &SceneEditor::gestureEnded, this, &TimeView::invalidate);
}

double StripView::topOf(int track) const
{
    return rulerHeight + static_cast<double>(std::ssize(editor().clip().tracks) - track) * rowHeight
        - m_rows.verticalScrollBar()->value();
}

int StripView::trackAt(double y) const
{
    const auto tracks = static_cast<double>(editor().clip().tracks.size());
    return static_cast<int>(std::clamp(std::floor((topOf(0) + rowHeight - y) / rowHeight), -1.0, tracks));
}

QRectF StripView::barOf(const StripId& id) const
{
    const Strip& strip = editor().clip().strip(id);
    return {toPoint({timeAxis().pixelOf(strip.start), topOf(id.track) + 3}),
            toPoint({timeAxis().pixelOf(strip.end()), topOf(id.track) + rowHeight - 3})};
}

void StripView::frameStrips()
{
    const Clip& clip = editor().clip();
    const FrameRange strips = stripRange(clip).value_or(FrameRange{clip.start, clip.end});
    frameTime(std::min(clip.start, strips.start), std::max(clip.end, strips.end));
    m_framed = m_fitted = true;
}

void StripView::pan(const Vec2& offset)
{
    m_fitted = m_fitted && offset.x() == 0;
    TimeView::pan(offset);
}

void StripView::zoom(const Vec2& factors, const Vec2& pixel)
{
    m_fitted = false;
    TimeView::zoom(factors, pixel);
}

void StripView::prepare()
{
    if (editor().inGesture()) {
        return;
    }
    // Until it is panned or zoomed, the view follows the clip's range, as the timeline below it does.
    if (const FrameRange range{editor().clip().start, editor().clip().end};
        std::exchange(m_range, range) != range && m_fitted) {
        m_framed = false;
    }
    if (!m_framed) {
        frameStrips();
    }
}

void StripView::paintStrip(QPainter& painter, const StripId& id) const
{
    const Clip& clip = editor().clip();
    const Strip& strip = clip.strip(id);
    const QRectF bar = barOf(id);
    const QColor tint = tintOf(clip, strip);
    painter.setPen(QPen(tint.lighter(140), 1));
    painter.setBrush(tint);
    painter.drawRoundedRect(bar, 3, 3);

    // Ticks mark where the motion starts again: at each repeat, or each round of a cycle.
    const double period = clip.tracks[id.track].muted ? 0 : repertoireOf(clip, id.track)->sourceOf(strip).period();
    const double scale = timeAxis().scale;
    const double pitch = scale * (strip.repeats > 1 ? strip.lap() : period / strip.speed);
    painter.setPen(QPen(colors::faded(colors::well, 0.6), 1));
    for (int tick = pitch > 4 ? std::max(static_cast<int>(-bar.left() / pitch), 1) : 0;
         tick > 0 && bar.left() + tick * pitch < std::min<double>(bar.right() - 1, width()); ++tick) {
        painter.drawLine(
            QLineF(bar.left() + tick * pitch, bar.top() + 0.6 * bar.height(), bar.left() + tick * pitch, bar.bottom()));
    }
    painter.setPen(Qt::NoPen);
    for (const Side side : {Side::In, Side::Out}) {
        if (fadesAt(clip, id, side)) {
            const double edge = side == Side::In ? bar.left() : bar.right();
            const double fade = std::min((side == Side::In ? strip.fadeIn : strip.fadeOut) * scale, bar.width() / 2);
            const QPointF full(edge + (side == Side::In ? fade : -fade), bar.top());
            painter.setBrush(colors::faded(colors::well, 0.6));
            painter.drawPolygon(QPolygonF{{edge, bar.bottom()}, {edge, bar.top()}, full});
            painter.setBrush(colors::text);
            painter.drawEllipse(full + QPointF(0, 2), 2.5, 2.5);
        }
    }
}

void StripView::paintJoin(QPainter& painter, const StripId& id) const
{
    const Clip& clip = editor().clip();
    const QRectF first = barOf({id.track, id.strip - 1});
    const QRectF second = barOf(id);
    if (second.left() < first.right() - 0.5) {
        const QRectF both(second.topLeft(), first.bottomRight());
        painter.setPen(QPen(colors::faded(colors::text, 0.6), 1));
        painter.setBrush(tintOf(clip, clip.strip({id.track, id.strip - 1})));
        painter.drawPolygon(QPolygonF{both.topLeft(), both.bottomRight(), both.bottomLeft()});
        painter.setBrush(colors::faded(colors::well, 0.25));
        painter.drawRect(both);
    } else if (second.left() > first.right() + 0.5 && isLowestTrack(clip, id.track)) {
        painter.setPen(QPen(colors::dimText, 1, Qt::DotLine));
        painter.drawLine(QLineF(std::max(first.right(), 0.0), first.center().y(),
                                std::min<double>(second.left(), width()), first.center().y()));
    }
}

void StripView::paintLabel(QPainter& painter, const StripId& id) const
{
    const Clip& clip = editor().clip();
    QRectF room = barOf(id);
    // The corner by which it is repeated is drawn last, since the next strip may cover it.
    const QPointF corner = room.topRight() + QPointF(-1, 1);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors::faded(colors::text, room.width() > 16 ? 0.55 : 0));
    painter.drawPolygon(QPolygonF{corner - QPointF(7, 0), corner, corner + QPointF(0, 7)});
    if (id.strip > 0) {
        room.setLeft(std::max(room.left(), barOf({id.track, id.strip - 1}).right()));
    }
    if (const StripId next{id.track, id.strip + 1}; clip.hasStrip(next)) {
        room.setRight(std::min(room.right(), barOf(next).left()));
    }
    room = room.intersected(rect()).adjusted(4, 0, -4, 0);
    painter.setPen(Qt::white);
    painter.drawText(
        room, Qt::AlignCenter | Qt::TextSingleLine,
        fontMetrics().elidedText(stripLabel(clip.strip(id)), Qt::ElideRight, static_cast<int>(room.width())));
}

void StripView::paintContent(QPainter& painter)
{
    const Clip& clip = editor().clip();
    const StripId selected = editor().selection().strip;
    const int tracks = static_cast<int>(clip.tracks.size());
    for (int track = 0; track <= tracks; ++track) {
        const QRectF row(0, topOf(track), width(), rowHeight);
        painter.fillRect(row, track == selected.track ? colors::faded(colors::accentFill, 0.3) : Qt::transparent);
        painter.fillRect(QRectF(0, row.bottom() - 1, width(), 1), colors::faded(colors::line, 0.7));
    }
    painter.setPen(colors::faded(colors::dimText, clip.hasStrips() ? 0.5 : 1));
    painter.drawText(QRectF(0, topOf(tracks), width(), rowHeight), Qt::AlignCenter,
                     clip.hasStrips() ? "Drop a clip or a strip here to play it over those below"
                                      : "No strips yet. Drag clips here from the Clips panel, or choose Add Strip");
    painter.setRenderHint(QPainter::Antialiasing);
    for (int track = 0; track < tracks; ++track) {
        painter.setOpacity(clip.tracks[track].muted ? 0.35 : 1);
        for (const auto paint : {&StripView::paintStrip, &StripView::paintJoin, &StripView::paintLabel}) {
            for (StripId id{track, paint == &StripView::paintJoin ? 1 : 0}; clip.hasStrip(id); ++id.strip) {
                (this->*paint)(painter, id);
            }
        }
    }
    if (clip.hasStrip(selected)) {
        painter.setOpacity(1);
        painter.setPen(QPen(colors::selected, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(barOf(selected), 3, 3);
    }
}

std::unique_ptr<Drag> StripView::contentDragAt(const Pointer& press)
{
    if (const auto hit = stripHitAt(*this, press.position)) {
        return makeStripDrag(*this, press, *hit);
    }
    auto drag = std::make_unique<StepDrag>(press, [this](const Vec2& step) { pan(step); });
    drag->click = [this, track = trackAt(press.position.y())] {
        editor().selectStrip({track < std::ssize(editor().clip().tracks) ? track : -1});
    };
    return drag;
}

void StripView::hover(const Pointer& pointer)
{
    const auto hit = pointer.position.y() < rulerHeight ? std::nullopt : stripHitAt(*this, pointer.position);
    const StripGrip grip = hit ? hit->grip : StripGrip::Body;
    setCursor(grip == StripGrip::Body ? Qt::ArrowCursor
                                      : (grip == StripGrip::Repeat ? Qt::DragCopyCursor : Qt::SizeHorCursor));
    if (const QString hint = hit ? hintFor(grip) : QString(); std::exchange(m_hovered, hint) != hint) {
        showHint();
    }
}

QString StripView::idleHint() const
{
    return m_hovered.isEmpty()
        ? "Overlap two strips to blend them   ·   Double-click a strip: open its clip   ·   Right-click: more"
        : m_hovered;
}

void StripView::mousePressEvent(QMouseEvent* event)
{
    // The menu acts on the strip under the mouse.
    if (const auto hit = stripHitAt(*this, toVec(event->position()));
        hit && event->button() == Qt::RightButton && !editor().inGesture()) {
        editor().selectStrip(hit->id);
    }
    TimeView::mousePressEvent(event);
}

void StripView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const auto hit = event->position().y() < rulerHeight ? std::nullopt : stripHitAt(*this, toVec(event->position()));
    if (!hit || event->button() != Qt::LeftButton) {
        TimeView::mouseDoubleClickEvent(event);
        return;
    }
    const Strip strip = editor().clip().strip(hit->id);
    const double frame = editor().snapFrame(playedFrame(strip, editor().frame()));
    editor().setClip(editor().document().indexOfClip(strip.clip));
    const Clip& clip = editor().clip();
    editor().setFrame(clip.period() > 0 ? frame - clip.period() * std::floor((frame - clip.start) / clip.period())
                                        : frame);
}

void StripView::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->hasFormat(clipsMimeType));
}

void StripView::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const int track = std::max(trackAt(event->position().y()), 0);
    const double frame = editor().snapFrame(timeAxis().numberAt(event->position().x()));
    // The lowest track has no use for a gap, so a clip that is dropped near or past its end joins on there.
    const Clip& clip = editor().clip();
    const bool isNew = track == std::ssize(clip.tracks);
    const auto end = isNew || clip.tracks[track].strips.empty() ? std::nullopt
                                                                : std::optional(clip.tracks[track].strips.back().end());
    bool appends = (isNew ? !clip.hasStrips() : isLowestTrack(clip, track))
        && frame >= end.value_or(frame) - editor().document().fps / 2;
    SceneEditor copy;
    copy.copyFrom(editor());
    const QJsonArray names = QJsonDocument::fromJson(event->mimeData()->data(clipsMimeType)).array();
    editor().attempt([&] {
        SceneEditor& target = names.size() == 1 ? editor() : copy;
        for (const auto& name : names) {
            Progress progress;
            target.apply("strip.add",
                         {{"clip", name.toString()},
                          {"track", track + 1},
                          {"start", std::exchange(appends, true) ? QVariant() : frame}},
                         progress);
        }
        names.size() == 1 ? void() : editor().adopt(copy, "Add strips");
    });
    setFocus();
}

} // namespace keyarc
