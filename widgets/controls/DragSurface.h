#pragma once

#include "core/geometry/Types.h"
#include "core/ops/SceneEditor.h"
#include "widgets/controls/TypedAmount.h"

#include <QEnterEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QWidget>

namespace keyarc {

struct Pointer {
    Vec2 position = Vec2::Zero(); ///< Pixels in the widget.
    Qt::KeyboardModifiers modifiers;
    Qt::MouseButton button = Qt::NoButton;
    std::optional<double> pressure; ///< Of a pen, 0 to 1.
    bool eraser = false;            ///< The pen is upside down.

    [[nodiscard]] bool shift() const { return modifiers.testFlag(Qt::ShiftModifier); }
    [[nodiscard]] bool control() const { return modifiers.testFlag(Qt::ControlModifier); }
    [[nodiscard]] bool alt() const { return modifiers.testFlag(Qt::AltModifier); }
};

/// One mouse mode, from press to release. It gets either click(), or start() and then finish() or cancel().
class Drag {
public:
    virtual ~Drag() = default;

    virtual void start() {}
    virtual void move(const Pointer& pointer) = 0;
    virtual void finish() {}
    virtual void cancel() {}
    virtual void key(const QKeyEvent&) {}
    virtual void paint(QPainter&) const {}
    /// What the mouse and modifiers do now.
    [[nodiscard]] virtual QString hint() const { return {}; }

    /// What a press and release without movement does instead.
    std::function<void()> click;
    /// Starts on the press, without waiting for movement.
    bool immediate = false;
};

/// A drag that previews an edit, and ends as one undo step.
class EditDrag : public Drag {
public:
    EditDrag(SceneEditor& editor, QString label)
        : m_editor(editor)
        , m_label(std::move(label))
    {
    }

    void start() override { m_editor.beginGesture(); }
    void finish() override { m_editor.commitGesture(m_label); }
    void cancel() override { m_editor.cancelGesture(); }

protected:
    [[nodiscard]] SceneEditor& editor() const { return m_editor; }
    /// Call after a drag has set the first key of a deformation or squash, which also keys the neighbouring poses.
    void explainKeysEitherSide() const
    {
        emit m_editor.announced("The poses either side are keyed too, so that they keep their shape");
    }

private:
    SceneEditor& m_editor;
    QString m_label;
};

/// Reports each step of the mouse, for navigation.
class StepDrag : public Drag {
public:
    StepDrag(const Pointer& press, std::function<void(const Vec2& step)> step);
    void move(const Pointer& pointer) override;

private:
    Vec2 m_last;
    std::function<void(const Vec2&)> m_step;
};

/// Draws a box and reports it on release.
class BoxDrag : public Drag {
public:
    BoxDrag(const Pointer& press, std::function<void(const Box2&, SelectMode)> done);

    void move(const Pointer& pointer) override { m_corner = pointer.position; }
    void finish() override;
    void paint(QPainter& painter) const override;
    [[nodiscard]] QString hint() const override { return "Release to select   ·   Esc: cancel"; }

private:
    Pointer m_press;
    Vec2 m_corner;
    std::function<void(const Box2&, SelectMode)> m_done;
};

/// A widget that is operated by dragging. Escape, another button or loss of focus cancels a drag, and no shortcut fires
/// during one.
class DragSurface : public QWidget {
    Q_OBJECT

public:
    explicit DragSurface(QWidget* parent = nullptr);

    [[nodiscard]] Vec2 extent() const { return {std::max(width(), 1), std::max(height(), 1)}; }
    void cancelDrag();
    /// Where the mouse is now.
    [[nodiscard]] Pointer pointer() const;
    /// Starts a drag that follows the mouse with no button down, until a click or Enter confirms it.
    void startModal(std::unique_ptr<Drag> drag);
    /// Emits the status bar hint again, if the mouse is over this widget.
    void refreshHint();

signals:
    void hinted(const QString& hint);
    void menuRequested(const QPoint& screenPosition);

protected:
    /// Null if the press begins nothing.
    virtual std::unique_ptr<Drag> dragAt(const Pointer& press) = 0;
    virtual void hover(const Pointer&) {}
    [[nodiscard]] virtual QString idleHint() const = 0;

    /// Null until the mouse has moved.
    [[nodiscard]] const Drag* activeDrag() const { return m_started ? m_drag.get() : nullptr; }
    void showHint();
    [[nodiscard]] Pointer pointerOf(const QMouseEvent& event, Qt::MouseButton button) const;

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void enterEvent(QEnterEvent* event) override;

private:
    void moveDrag();
    void finishDrag();
    void endModal();

    std::unique_ptr<Drag> m_drag;
    bool m_started = false;
    bool m_modal = false;
    bool m_tracking = false; ///< m_pointer is up to date.
    Pointer m_press;
    Pointer m_pointer;
    Pointer m_pen; ///< Its pressure and end, while it touches the tablet.
};

} // namespace keyarc
