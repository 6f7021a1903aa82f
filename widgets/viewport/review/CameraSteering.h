#pragma once

#include "core/edit/nodes/Steering.h"
#include "widgets/controls/OperationDrag.h"

#include <QTimer>

namespace keyarc {

enum class Navigation { Orbit, Pan, Dolly, Roll };

[[nodiscard]] Arguments argumentsOf(const Steering& steering);

/// Navigation in a view that is locked to the scene's camera. It moves the camera, as one undo step.
class SteeringDrag : public OperationDrag {
public:
    /// `view` is the camera as the view sees through it.
    SteeringDrag(SceneEditor& editor, const Camera& view, Navigation navigation, const Vec2& press);

    void move(const Pointer& pointer) override;
    /// Adds to the move so far. `step` is in pixels.
    void steer(Navigation navigation, const Vec2& step);
    [[nodiscard]] QString hint() const override;

private:
    Camera m_view;
    Navigation m_navigation;
    Vec2 m_last;
    Steering m_steering;
};

/// Gathers the notches of a wheel, or a pinch, into one SteeringDrag. That ends on a pause, or on any key or button.
class SteeringWheel : public QObject {
public:
    explicit SteeringWheel(SceneEditor& editor);

    void turn(const Camera& view, Navigation navigation, const Vec2& step);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Returns the drag, which is then no longer in hand.
    std::unique_ptr<SteeringDrag> release();
    void finish();

    SceneEditor& m_editor;
    std::unique_ptr<SteeringDrag> m_drag;
    QTimer m_pause;
};

/// How many times closer a drag brings the view. To the right and up is closer.
[[nodiscard]] inline double zoomOfDrag(const Vec2& step)
{
    return std::exp((step.x() - step.y()) * 0.005);
}

} // namespace keyarc
