#include "widgets/viewport/review/CameraSteering.h"

#include <QCoreApplication>

namespace keyarc {

Arguments argumentsOf(const Steering& steering)
{
    return {{"turn", numberList(Vec3(steering.pitch, steering.yaw, steering.roll))},
            {"pivot", numberList(steering.pivot)},
            {"slide", numberList(steering.slide)},
            {"zoom", steering.zoom}};
}

SteeringDrag::SteeringDrag(SceneEditor& editor, const Camera& view, Navigation navigation, const Vec2& press)
    : OperationDrag(editor)
    , m_view(view)
    , m_navigation(navigation)
    , m_last(press)
    , m_steering{steeringPivot(editor.pose(), *editor.pose().camera(), editor.selection().nodes)}
{
}

void SteeringDrag::move(const Pointer& pointer)
{
    steer(m_navigation, pointer.position - std::exchange(m_last, pointer.position));
}

void SteeringDrag::steer(Navigation navigation, const Vec2& step)
{
    constexpr double degreesPerPixel = 0.25;
    switch (navigation) {
    case Navigation::Orbit:
        m_steering.yaw -= degreesPerPixel * step.x();
        m_steering.pitch -= degreesPerPixel * step.y();
        break;
    case Navigation::Pan:
        m_steering.slide += Vec3(-step.x(), step.y(), 0) * m_view.unitsPerPixel(m_steering.pivot) / m_steering.zoom;
        break;
    case Navigation::Dolly:
        m_steering.zoom = std::clamp(m_steering.zoom * zoomOfDrag(step), 1e-3, 1e3);
        m_steering.slide.z() = m_view.orthographic ? 0 : m_view.depthOf(m_steering.pivot) * (1 / m_steering.zoom - 1);
        break;
    case Navigation::Roll: m_steering.roll += degreesPerPixel * step.x(); break;
    }
    show("camera.steer", argumentsOf(m_steering));
}

QString SteeringDrag::hint() const
{
    return (refusal().isEmpty() ? "Moving the camera" : refusal()) + "   ·   Esc: cancel";
}

SteeringWheel::SteeringWheel(SceneEditor& editor)
    : m_editor(editor)
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &SteeringWheel::finish);
    connect(&editor, &SceneEditor::gestureEnded, this, [this] { (void)release(); });
    connect(&editor, &SceneEditor::opened, this, [this] { (void)release(); });
}

void SteeringWheel::turn(const Camera& view, Navigation navigation, const Vec2& step)
{
    if (!m_drag) {
        if (m_editor.inGesture()) {
            return;
        }
        auto drag = std::make_unique<SteeringDrag>(m_editor, view, navigation, Vec2::Zero());
        drag->start();
        m_drag = std::move(drag);
        QCoreApplication::instance()->installEventFilter(this);
    }
    m_drag->steer(navigation, step);
    m_pause.start(400);
}

std::unique_ptr<SteeringDrag> SteeringWheel::release()
{
    m_pause.stop();
    QCoreApplication::instance()->removeEventFilter(this);
    return std::move(m_drag);
}

void SteeringWheel::finish()
{
    if (const auto drag = release()) {
        drag->finish();
    }
}

bool SteeringWheel::eventFilter(QObject*, QEvent* event)
{
    constexpr std::array endings{QEvent::ShortcutOverride,
                                 QEvent::KeyPress,
                                 QEvent::MouseButtonPress,
                                 QEvent::MouseButtonDblClick,
                                 QEvent::Drop,
                                 QEvent::Close,
                                 QEvent::Leave};
    std::ranges::count(endings, event->type()) > 0 ? finish() : void();
    return false;
}

} // namespace keyarc
