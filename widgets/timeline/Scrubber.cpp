#include "widgets/timeline/Scrubber.h"

#include "core/base/Numbers.h"
#include "core/eval/Shutter.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/render/Picture.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <ranges>
#include <utility>

namespace keyarc {

namespace {

constexpr int keysHeight = 22;

QString explained(const ReachMark& mark, const QString& tip)
{
    const QString frame = formatNumber(mark.frames.start, 1);
    switch (mark.kind) {
    case ReachMark::Jumps:
        return QString("“%1” jumps at frame %2, where its limits make IK start again from another pose. Key its joints "
                       "nearer the pose that you want")
            .arg(tip, frame);
    case ReachMark::Unmatched:
        return QString("“%1” jumps at frame %2, where it switches while FK and IK differ. There, choose Rig ▸ Match IK "
                       "to FK, or Match FK to IK")
            .arg(tip, frame);
    default:
        return QString("“%1” cannot reach its target ").arg(tip)
            + (mark.frames.end > mark.frames.start ? "from frame " + frame + " to " + formatNumber(mark.frames.end, 1)
                                                   : "on frame " + frame)
            + ". Move the target or the body nearer, or turn on Stretch";
    }
}

} // namespace

Scrubber::Scrubber(SceneEditor& editor, const SoundTrack& sound, ReferenceStore& references)
    : TimeView(editor, sound)
    , m_references(references)
{
    setAccessibleName("Timeline");
    setFixedHeight(rulerHeight + keysHeight);
    connect(&editor, &SceneEditor::documentChanged, this, &Scrubber::layOutLanes);
    connect(&editor, &SceneEditor::gestureEnded, this, &Scrubber::layOutLanes);
    connect(&sound, &SoundTrack::decoded, this, &Scrubber::layOutLanes);
    connect(&references, &ReferenceStore::opened, this, &TimeView::invalidate);
    connect(this, &DragSurface::menuRequested, this, &Scrubber::showLaneMenu);
    connect(&editor, &SceneEditor::opened, this, &Scrubber::frameClip);
    connect(&editor, &SceneEditor::frameChanged, this, qOverload<>(&QWidget::update));
    connect(&m_watcher, &ClipWatcher::scanned, this, &TimeView::invalidate);
}

void Scrubber::layOutLanes()
{
    const int top = referenceLanes().top + referenceLanes().height();
    m_sounds.layOut(top);
    setFixedHeight(top + m_sounds.height() + (editor().clip().markers.empty() ? 0 : Guides::markerHeight));
    invalidate();
}

void Scrubber::editSound(int index)
{
    applyWithDialog(*window(), editor(), operationCalled("sound.edit"), {{"sound", index + 1}});
}

void Scrubber::showLaneMenu(const QPoint& screenPosition)
{
    const Vec2 pixel = toVec(mapFromGlobal(screenPosition));
    if (const NodeId id = referenceLanes().referenceAt(pixel); id != noNode) {
        editor().select({&id, 1});
        emit referenceMenuRequested(screenPosition);
    }
    const auto index = m_sounds.soundAt(pixel);
    if (!index) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&editor(), &SceneEditor::documentChanged, menu, &QWidget::hide);
    const auto add = [&](const QString& label, const QString& id, Arguments arguments) {
        arguments["sound"] = *index + 1;
        menu->addAction(label, this, [=, this] { editor().perform(id, arguments); });
    };
    const bool muted = editor().clip().sounds[*index].muted;
    menu->addAction("Edit Sound…", this, [=, this] { editSound(*index); });
    add(muted ? "Unmute" : "Mute", "sound.edit", {{"muted", !muted}});
    add("Repeat at the Playhead", "sound.duplicate", {});
    add("Remove Sound", "sound.remove", {});
    menu->popup(screenPosition);
}

void Scrubber::mouseDoubleClickEvent(QMouseEvent* event)
{
    const auto index = m_sounds.soundAt(toVec(event->position()));
    index && event->button() == Qt::LeftButton && !editor().inGesture() ? editSound(*index)
                                                                        : TimeView::mouseDoubleClickEvent(event);
}

void Scrubber::hover(const Pointer& pointer)
{
    setCursor(m_sounds.cursorAt(pointer.position));
    showHint();
}

DrawingMarks Scrubber::drawingMarks() const
{
    constexpr int height = 7;
    return {guides(), {0, rulerHeight + keysHeight - height, width(), height}};
}

ReferenceLanes Scrubber::referenceLanes() const
{
    return {guides(), m_references, cutLane().area.bottom() + 1};
}

CutLane Scrubber::cutLane() const
{
    return {guides(), {0, rulerHeight + keysHeight, width(), CutLane::heightFor(editor().clip())}};
}

std::unique_ptr<Drag> Scrubber::contentDragAt(const Pointer& press)
{
    auto drag = cutLane().dragAt(press);
    drag = drag ? std::move(drag) : drawingMarks().dragAt(press);
    drag = drag ? std::move(drag) : referenceLanes().dragAt(press);
    drag = drag ? std::move(drag) : m_sounds.dragAt(press);
    return drag ? std::move(drag) : scrubDrag(press);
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

QRectF Scrubber::areaOf(const ReachMark& mark) const
{
    const double margin = mark.kind != ReachMark::FallsShort ? 5 : std::max(timeAxis().scale / 2, 1.0);
    return {toPoint({timeAxis().pixelOf(mark.frames.start) - margin, rulerHeight + 1}),
            toPoint({timeAxis().pixelOf(mark.frames.end) + margin, rulerHeight + keysHeight - 1})};
}

QString Scrubber::idleHint() const
{
    if (cutLane().cutAt(pointer().position)) {
        return "Drag: move this camera cut   ·   Click: go to it   ·   Ctrl+click: delete it";
    }
    if (drawingMarks().drawingAt(pointer().position)) {
        return "Drag: move this drawing   ·   Click: go to it   ·   Ctrl+click: delete it";
    }
    if (referenceLanes().referenceAt(pointer().position) != noNode) {
        return "Drag: move this reference in time   ·   Click: show its settings in the inspector";
    }
    if (QString hint = m_sounds.hintAt(pointer().position); !hint.isEmpty()) {
        return hint;
    }
    for (const ReachMark& mark : m_watcher.reachMarks() | std::views::reverse) {
        if (const Node* tip = editor().document().find(mark.tip);
            tip && areaOf(mark).contains(toPoint(pointer().position))) {
            return explained(mark, tip->name);
        }
    }
    for (const WeightMark& mark : weightMarks()) {
        if (editor().document().find(mark.node)
            && areaOf({.frames = mark.frames}).contains(toPoint(pointer().position))) {
            return describe(editor().document(), mark) + ". If it is in the air, choose Physics ▸ Mark Flight";
        }
    }
    if (const FrameRange shutter = shutterOf(editor().pose().scene, editor().frame());
        std::abs(pointer().position.x() - timeAxis().pixelOf(editor().frame())) < 8 && shutter.end > shutter.start) {
        return QString("Drag: scrub   ·   The pale band is the shutter, open from frame %1 to %2")
            .arg(formatNumber(shutter.start, 2), formatNumber(shutter.end, 2));
    }
    return "Drag: scrub   ·   Shift+drag: carry the pose to another frame   ·   Alt+drag or right drag: pan   ·   "
           "Wheel: zoom   ";
}

void Scrubber::paintWeight(QPainter& painter) const
{
    for (const WeightMark& mark : weightMarks()) {
        const QRectF seen = areaOf({.frames = mark.frames}).intersected(rect());
        painter.fillRect(seen,
                         QBrush(colors::faded(colors::changed, 0.6),
                                mark.kind == WeightMark::Hangs ? Qt::Dense6Pattern : Qt::FDiagPattern));
        painter.fillRect(seen.adjusted(0, 0, 0, 4 - seen.height()), colors::changed);
    }
}

void Scrubber::paintReach(QPainter& painter) const
{
    painter.save();
    painter.setPen(QPen(colors::recording.lighter(120), 2));
    for (const ReachMark& mark : m_watcher.reachMarks()) {
        const QRectF area = areaOf(mark);
        painter.setRenderHint(QPainter::Antialiasing, mark.kind != ReachMark::FallsShort);
        if (const QPointF middle = area.center(); mark.kind != ReachMark::FallsShort) {
            painter.drawPolyline(QPolygonF{{3, -9}, {-3, 1}, {3, -1}, {-3, 9}}.translated(middle));
        } else {
            const QRectF seen = area.intersected(rect());
            painter.fillRect(seen, QBrush(colors::faded(colors::recording, 0.55), Qt::BDiagPattern));
            painter.fillRect(seen.adjusted(0, seen.height() - 2, 0, 0), colors::recording);
        }
    }
    painter.restore();
}

void Scrubber::paintCustomGhosts(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors::fromSrgb(pastTint));
    for (const double frame : editor().clip().ghosts) {
        painter.drawConvexPolygon(QPolygonF{{-5, 0}, {5, 0}, {0, 6}}.translated(
            toPoint({std::floor(timeAxis().pixelOf(frame)) + 0.5, rulerHeight})));
    }
}

void Scrubber::paintEvent(QPaintEvent* event)
{
    TimeView::paintEvent(event);
    const FrameRange shutter = shutterOf(editor().pose().scene, editor().frame());
    QRectF open(toPoint({timeAxis().pixelOf(shutter.start), rulerHeight}),
                toPoint({timeAxis().pixelOf(shutter.end), rulerHeight + keysHeight}));
    // The shutter interval gets a minimum width, or on a long clip the playhead would hide it.
    const double spare = open.width() > 0 ? std::max(7 - open.width(), 0.0) / 2 : 0;
    open.adjust(-spare, 0, spare, 0);
    QPainter painter(this);
    painter.fillRect(open, colors::faded(colors::text, 0.16));
    painter.fillRect(open.adjusted(0, keysHeight - 2, 0, 0), colors::text);
}

void Scrubber::paintContent(QPainter& painter)
{
    const Clip& clip = editor().clip();
    const double middle = rulerHeight + keysHeight / 2.0;
    m_sounds.paint(painter);
    referenceLanes().paint(painter);
    paintReach(painter);
    paintWeight(painter);
    cutLane().paint(painter);
    drawingMarks().paint(painter);
    paintCustomGhosts(painter);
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
