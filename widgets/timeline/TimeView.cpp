#include "widgets/timeline/TimeView.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

#include <QNativeGestureEvent>
#include <QPainter>
#include <QWheelEvent>

namespace keyarc {
namespace {

class ScrubDrag : public Drag {
public:
    ScrubDrag(SceneEditor& editor, const Axis& time)
        : m_editor(editor)
        , m_time(time)
        , m_from(editor.frame())
    {
        immediate = true;
    }

    void move(const Pointer& pointer) override
    {
        m_editor.setFrame(m_editor.snapFrame(m_time.numberAt(pointer.position.x())));
    }
    void cancel() override { m_editor.setFrame(m_from); }

private:
    SceneEditor& m_editor;
    const Axis& m_time;
    double m_from;
};

/// The pixels on which a framed range starts and ends.
Vec2 framedPixels(int width)
{
    return {std::min(56, width / 4), width - std::min(48, width / 4)};
}

} // namespace

void paintDiamond(QPainter& painter, const QPointF& centre, double radius)
{
    const std::array corners{centre + QPointF(radius, 0), centre + QPointF(0, radius), centre - QPointF(radius, 0),
                             centre - QPointF(0, radius)};
    painter.drawConvexPolygon(corners.data(), 4);
}

TimeView::TimeView(SceneEditor& editor, const SoundTrack& sound)
    : m_editor(editor)
    , m_sound(sound)
{
    connect(&sound, &SoundTrack::decoded, this, &TimeView::invalidate);
    setMinimumWidth(160);
    connect(&editor, &SceneEditor::documentChanged, this, &TimeView::invalidate);
    connect(&editor, &SceneEditor::selectionChanged, this, &TimeView::invalidate);
    connect(&editor, &SceneEditor::opened, this, &TimeView::cancelDrag);
    connect(&editor, &SceneEditor::frameChanged, this, [this] {
        m_editor.clip().warps.ofClip
            ? update()
            : update(QRegion(m_playhead) + playheadStrip() + QRect(0, 0, width(), rulerHeight));
    });
    connect(&editor, &SceneEditor::modesChanged, this, qOverload<>(&QWidget::update));
}

void TimeView::invalidate()
{
    m_stale = true;
    update();
}

void TimeView::frameTime(double first, double last)
{
    m_time.fit(first, last, framedPixels(width()).x(), framedPixels(width()).y(), 4);
    invalidate();
}

void TimeView::pan(const Vec2& offset)
{
    m_time.pan(offset.x());
    invalidate();
}

void TimeView::zoom(const Vec2& factors, const Vec2& pixel)
{
    m_time.zoom(factors.x(), pixel.x());
    invalidate();
}

std::unique_ptr<Drag> TimeView::scrubDrag(const Pointer& press) const
{
    if (press.shift() && !m_editor.selection().nodes.empty()) {
        return m_guides.carryDrag();
    }
    return std::make_unique<ScrubDrag>(m_editor, m_time);
}

std::unique_ptr<Drag> TimeView::dragAt(const Pointer& press)
{
    if (press.button == Qt::LeftButton && !press.alt()) {
        if (auto drag = m_guides.dragAt(press, rulerHeight)) {
            return drag;
        }
        return press.position.y() < rulerHeight ? scrubDrag(press) : contentDragAt(press);
    }
    const bool zooms = press.control() || (press.alt() && press.button == Qt::RightButton);
    return std::make_unique<StepDrag>(press, [this, press, zooms](const Vec2& step) {
        zooms ? zoom(Vec2(std::exp(step.x() / 150), std::exp(-step.y() / 150)), press.position) : pan(step);
    });
}

bool TimeView::event(QEvent* event)
{
    if (event->type() == QEvent::NativeGesture) {
        if (const auto* gesture = static_cast<QNativeGestureEvent*>(event);
            gesture->gestureType() == Qt::ZoomNativeGesture) {
            zoom(Vec2::Constant(std::exp(gesture->value())), toVec(gesture->position()));
        }
    }
    return DragSurface::event(event);
}

void TimeView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const auto marker = m_guides.markerAt(toVec(event->position()));
    marker && !m_editor.inGesture() ? renameMarker(*this, m_editor, *marker) : mousePressEvent(event);
}

void TimeView::wheelEvent(QWheelEvent* event)
{
    if (activeDrag()) {
        return;
    }
    const double factor = std::exp(event->angleDelta().y() / 700.0);
    pan({event->angleDelta().x() / 3.0, 0});
    zoom({event->modifiers().testFlag(Qt::ShiftModifier) ? 1 : factor,
          event->modifiers().testFlag(Qt::ControlModifier) ? 1 : factor},
         toVec(event->position()));
}

void TimeView::resizeEvent(QResizeEvent* event)
{
    if (event->oldSize().width() > 0 && width() > 0) {
        const Vec2 old = framedPixels(event->oldSize().width());
        const Vec2 now = framedPixels(width());
        m_time.fit(m_time.numberAt(old.x()), m_time.numberAt(old.y()), now.x(), now.y(), 0);
    }
    invalidate();
}

double TimeView::tickStep() const
{
    return std::max(roundStep(56 / m_time.scale), m_editor.subFrames() ? 0.01 : 1);
}

void TimeView::paintBackground(QPainter& painter) const
{
    painter.fillRect(rect(), colors::well.darker(125));
    const FrameRange played = m_editor.clip().playedRange();
    const QRectF range(toPoint({m_time.pixelOf(played.start), 0}), toPoint({m_time.pixelOf(played.end), height()}));
    painter.fillRect(range.intersected(rect()), colors::well.lighter(112));
    const double step = tickStep();
    for (auto tick = std::llround(m_time.numberAt(0) / step); m_time.pixelOf(tick * step) < width(); ++tick) {
        painter.fillRect(QRectF(std::floor(m_time.pixelOf(tick * step)), 0, 1, height()),
                         colors::faded(colors::line, 0.45));
    }
}

void TimeView::paintRuler(QPainter& painter) const
{
    painter.fillRect(0, 0, width(), rulerHeight, colors::window);
    m_guides.paintPreview(painter, rulerHeight);
    const double step = tickStep();
    const double minor = m_time.scale >= 6 ? std::min(step, 1.0) : step;
    for (auto tick = std::llround(m_time.numberAt(0) / minor); m_time.pixelOf(tick * minor) < width() + 30; ++tick) {
        const double x = std::floor(m_time.pixelOf(tick * minor));
        const bool major = tick % std::llround(step / minor) == 0;
        painter.fillRect(QRectF(x, rulerHeight - (major ? 5 : 3), 1, major ? 5 : 3),
                         colors::line.lighter(major ? 150 : 110));
    }
}

void TimeView::paintNumbers(QPainter& painter, const QRectF& flag) const
{
    painter.setPen(colors::dimText);
    const double step = tickStep();
    for (auto tick = std::llround(m_time.numberAt(0) / step); m_time.pixelOf(tick * step) < width() + 30; ++tick) {
        const double x = std::floor(m_time.pixelOf(tick * step));
        const QString text = formatNumber(tick * step, 2);
        // Skips a label that the playhead's flag partly covers, since it would look like part of the frame number.
        if (x > 8 && std::abs(x - flag.center().x()) > (flag.width() + fontMetrics().horizontalAdvance(text)) / 2 + 1) {
            painter.drawText(QRectF(x - 40, 0, 81, rulerHeight - 4), Qt::AlignCenter, text);
        }
    }
}

QRect TimeView::playheadStrip() const
{
    return {static_cast<int>(toPoint({m_time.pixelOf(m_editor.frame()), 0}).x()) - 45, 0, 90, height()};
}

void TimeView::paintPlayhead(QPainter& painter) const
{
    const QColor color = m_editor.autoKey() ? colors::recording : colors::accent;
    const double x = std::floor(toPoint({m_time.pixelOf(m_editor.frame()), 0}).x());
    const QString text = formatNumber(m_editor.frame(), 2);
    const double half = std::min(fontMetrics().horizontalAdvance(text) / 2.0 + 6, 43.0);
    const QRectF flag(x + 0.5 - half, 1, 2 * half, rulerHeight - 4);
    paintNumbers(painter, flag);
    if (const auto& warp = m_editor.clip().warps.ofClip; warp && showsOwnFrames()) {
        const double played = toPoint({m_time.pixelOf(warp->ownAt(m_editor.frame())), 0}).x();
        painter.setPen(QPen(color, 1.5, Qt::DashLine));
        painter.drawLine(QLineF(played, rulerHeight, played, height()));
    }
    painter.fillRect(QRectF(x - 0.25, 4, 1.5, height()), color);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(flag, 4, 4);
    painter.setPen(colors::well);
    painter.drawText(flag, Qt::AlignCenter, text);
}

void TimeView::paintEvent(QPaintEvent*)
{
    if (m_stale || m_content.devicePixelRatio() != devicePixelRatioF()) {
        prepare();
        m_stale = false;
        if (const QSize pixels = size() * devicePixelRatioF(); m_content.size() != pixels) {
            m_content = QImage(pixels, QImage::Format_RGB32);
        }
        m_content.setDevicePixelRatio(devicePixelRatioF());
        QPainter painter(&m_content);
        painter.setFont(font());
        paintBackground(painter);
        painter.save();
        paintContent(painter);
        painter.restore();
        m_guides.paintMarkers(painter);
        paintRuler(painter);
    }
    QPainter painter(this);
    painter.drawImage(0, 0, m_content);
    painter.setRenderHint(QPainter::Antialiasing);
    paintPlayhead(painter);
    m_playhead = playheadStrip();

    if (activeDrag()) {
        activeDrag()->paint(painter);
    }
}

} // namespace keyarc
