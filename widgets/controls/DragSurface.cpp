#include "widgets/controls/DragSurface.h"

#include "widgets/controls/Colors.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QTabletEvent>
#include <utility>

namespace keyarc {

StepDrag::StepDrag(const Pointer& press, std::function<void(const Vec2&)> step)
    : m_last(press.position)
    , m_step(std::move(step))
{
}

void StepDrag::move(const Pointer& pointer)
{
    m_step(pointer.position - std::exchange(m_last, pointer.position));
}

BoxDrag::BoxDrag(const Pointer& press, std::function<void(const Box2&, SelectMode)> done)
    : m_press(press)
    , m_corner(press.position)
    , m_done(std::move(done))
{
}

void BoxDrag::finish()
{
    const SelectMode plain = m_press.shift() ? SelectMode::Add : SelectMode::Replace;
    m_done(Box2(m_press.position).extend(m_corner), m_press.control() ? SelectMode::Remove : plain);
}

void BoxDrag::paint(QPainter& painter) const
{
    painter.setPen(QPen(colors::accent, 1));
    painter.setBrush(colors::faded(colors::accent, 0.15));
    painter.drawRect(QRectF(toPoint(m_press.position), toPoint(m_corner)).normalized().translated(0.5, 0.5));
}

DragSurface::DragSurface(QWidget* parent)
    : QWidget(parent)
{
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void DragSurface::showHint()
{
    const QString hint = activeDrag() && !m_drag->hint().isEmpty() ? m_drag->hint() : idleHint();
    emit hinted(m_modal ? hint + "   ·   Click or Enter: keep" : hint);
}

void DragSurface::refreshHint()
{
    if (underMouse()) {
        showHint();
    }
}

Pointer DragSurface::pointer() const
{
    return {m_tracking ? m_pointer.position : toVec(mapFromGlobal(QCursor::pos()))};
}

void DragSurface::startModal(std::unique_ptr<Drag> drag)
{
    cancelDrag();
    if (!isVisible()) {
        return;
    }
    setFocus();
    m_press = m_pointer = pointer();
    m_drag = std::move(drag);
    m_modal = true;
    grabMouse(Qt::SizeAllCursor);
    moveDrag();
}

void DragSurface::endModal()
{
    if (std::exchange(m_modal, false)) {
        releaseMouse();
    }
}

void DragSurface::finishDrag()
{
    endModal();
    m_started = false;
    std::exchange(m_drag, {})->finish();
    showHint();
    update();
}

void DragSurface::cancelDrag()
{
    endModal();
    const auto drag = std::move(m_drag);
    if (std::exchange(m_started, false)) {
        drag->cancel();
        showHint();
        update();
    }
}

bool DragSurface::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && m_drag) {
        event->accept();
        return true;
    }
    // A tablet's event is left unaccepted, so that Qt follows it with the mouse's, which has no pressure.
    if (const auto* pen = dynamic_cast<QTabletEvent*>(event)) {
        m_pen = pen->buttons() == Qt::NoButton
            ? Pointer()
            : Pointer{.pressure = pen->pressure(),
                      .eraser = pen->pointerType() == QPointingDevice::PointerType::Eraser};
    }
    m_tracking = m_tracking && event->type() != QEvent::Leave;
    if (event->type() == QEvent::Leave && !m_drag) {
        emit hinted({});
    }
    if (event->type() == QEvent::FocusOut || event->type() == QEvent::WindowDeactivate
        || event->type() == QEvent::Hide) {
        cancelDrag();
    }
    return QWidget::event(event);
}

Pointer DragSurface::pointerOf(const QMouseEvent& event, Qt::MouseButton button) const
{
    return {toVec(event.position()), event.modifiers(), button, m_pen.pressure, m_pen.eraser};
}

void DragSurface::mousePressEvent(QMouseEvent* event)
{
    if (m_drag) {
        m_modal && event->button() == Qt::LeftButton ? finishDrag() : cancelDrag();
        return;
    }
    m_press = m_pointer = pointerOf(*event, event->button());
    m_drag = dragAt(m_press);
    if (m_drag && m_drag->immediate) {
        moveDrag();
    }
}

void DragSurface::moveDrag()
{
    if (!std::exchange(m_started, true)) {
        m_drag->start();
    }
    m_drag->move(m_pointer);
    showHint();
    update();
}

void DragSurface::mouseMoveEvent(QMouseEvent* event)
{
    constexpr double tremor = 3; // Pixels that a click may wander.
    m_pointer = pointerOf(*event, m_press.button);
    m_tracking = true;
    if (!m_drag) {
        hover(m_pointer);
    } else if (m_started || (m_pointer.position - m_press.position).norm() > tremor) {
        moveDrag();
    }
}

void DragSurface::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_drag || event->button() != m_press.button) {
        return;
    }
    if (m_started) {
        finishDrag();
        return;
    }
    const auto drag = std::move(m_drag);
    if (event->button() == Qt::RightButton) {
        emit menuRequested(event->globalPosition().toPoint());
    } else if (drag->click) {
        drag->click();
    }
    showHint();
    update();
}

void DragSurface::keyPressEvent(QKeyEvent* event)
{
    if (!m_drag) {
        QWidget::keyPressEvent(event);
    } else if (event->key() == Qt::Key_Escape) {
        cancelDrag();
    } else if (m_modal && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        finishDrag();
    } else {
        m_drag->key(*event);
        keyReleaseEvent(event);
    }
}

void DragSurface::keyReleaseEvent(QKeyEvent* event)
{
    if (m_started) {
        m_pointer.modifiers = event->modifiers();
        moveDrag();
    }
}

void DragSurface::enterEvent(QEnterEvent*)
{
    // The panel under the mouse takes the keyboard focus, unless the user is typing.
    const QWidget* focus = QApplication::focusWidget();
    if (isActiveWindow() && !mouseGrabber() && !(focus && focus->testAttribute(Qt::WA_InputMethodEnabled))) {
        setFocus(Qt::MouseFocusReason);
    }
    showHint();
}

} // namespace keyarc
