#include "widgets/controls/Colors.h"
#include "widgets/viewport/Viewport.h"

#include <QWheelEvent>

namespace keyarc {

void Viewport::navigate(const std::function<void(Navigator&)>& change)
{
    if (std::exchange(m_unframed, false) || m_navigator.isFlat() != m_editor.isFlat()) {
        m_navigator.reset(m_editor.pose(), extent());
    }
    change(m_navigator);
    redraw();
    emit navigated();
}

void Viewport::frame(const Box3& box)
{
    if (const Pose& pose = m_editor.pose(); m_navigator.isLocked(pose)) {
        m_editor.perform("camera.steer",
                         argumentsOf(steeringToFrame(cameraOf(*pose.camera(), pictureSize(pose.scene)), box)));
    } else {
        navigate([&](Navigator& view) { view.frame(box, extent()); });
    }
}

void Viewport::zoom(double factor, const Vec2& pixel)
{
    if (m_navigator.isLocked(m_editor.pose())) {
        m_wheel.turn(camera(), Navigation::Dolly, {std::log(factor) / std::log(zoomOfDrag({1, 0})), 0});
    } else {
        navigate([&](Navigator& view) { view.zoom(m_editor.pose(), factor, pixel, extent()); });
    }
}

std::unique_ptr<Drag> Viewport::navigationAt(const Pointer& press, bool pans)
{
    const bool zooms = press.control() || (press.alt() && press.button == Qt::RightButton);
    if (m_navigator.isLocked(m_editor.pose())) {
        const Navigation plain = pans || m_editor.isFlat() ? Navigation::Pan : Navigation::Orbit;
        const Navigation navigation = press.control() && press.shift() ? Navigation::Roll
            : zooms                                                    ? Navigation::Dolly
                                                                       : plain;
        return std::make_unique<SteeringDrag>(m_editor, camera(), navigation, press.position);
    }
    return std::make_unique<StepDrag>(press, [this, press, pans, zooms](const Vec2& step) {
        if (zooms) {
            zoom(zoomOfDrag(step), press.position);
        } else {
            navigate([&](Navigator& view) {
                pans ? view.pan(m_editor.pose(), step, extent()) : view.orbit(m_editor.pose(), step, extent());
            });
        }
    });
}

void Viewport::wheelEvent(QWheelEvent* event)
{
    if (activeDrag()) {
        return;
    }
    const Vec2 turned = toVec(event->angleDelta());
    if (!event->modifiers().testFlag(Qt::ShiftModifier)) {
        zoom(std::exp(turned.y() / 700), toVec(event->position()));
    } else if (m_navigator.isLocked(m_editor.pose())) {
        m_wheel.turn(camera(), Navigation::Pan, turned / 3);
    } else {
        navigate([&](Navigator& view) { view.pan(m_editor.pose(), turned / 3, extent()); });
    }
}

QString Viewport::navigationHint() const
{
    const QString moves = m_editor.isFlat() ? "Alt+drag or right drag: pan"
                                            : "Alt+drag or middle drag: orbit   ·   Alt+Shift+drag or right drag: pan";
    return moves
        + (m_navigator.isLocked(m_editor.pose()) ? "   ·   Wheel: dolly   ·   Ctrl+Alt+Shift+drag: roll"
                                                 : "   ·   Wheel: zoom");
}

void Viewport::setFollowing(bool on)
{
    m_followedIn = {m_editor.clipIndex(), m_editor.isResting()};
    navigate([&](Navigator& view) {
        on ? view.setThroughCamera(false) : void();
        view.follow(on ? std::make_shared<Follower>(m_editor.sharedEvaluator(), m_editor.selection().nodes) : nullptr,
                    m_editor.frame());
        on ? view.centreOnFollowed() : void();
    });
}

void Viewport::keepFollowing()
{
    const Follower* old = m_navigator.follower();
    if (!old) {
        return;
    }
    // The path stays as it was during a drag, or the view would chase what is being dragged.
    if (!m_editor.inGesture() && &old->evaluator() != &m_editor.evaluator()) {
        const bool gone =
            std::ranges::any_of(old->subjects(), [&](NodeId id) { return !m_editor.document().find(id); });
        const auto fresh = gone ? nullptr : std::make_shared<Follower>(m_editor.sharedEvaluator(), old->subjects());
        const std::pair now(m_editor.clipIndex(), m_editor.isResting());
        // An edit does not move the view.
        std::exchange(m_followedIn, now) == now ? m_navigator.follow(fresh, m_editor.frame())
                                                : m_navigator.handOver(fresh);
    }
    m_navigator.followTo(m_editor.frame());
}

} // namespace keyarc
