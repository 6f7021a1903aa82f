#include "widgets/viewport/Navigator.h"

namespace keyarc {
namespace {

/// The axis along which the camera looks, if there is one.
std::optional<int> sightAxis(const Camera& camera)
{
    int axis = 0;
    return camera.forward().cwiseAbs().maxCoeff(&axis) > 1 - 1e-9 ? std::optional(axis) : std::nullopt;
}

} // namespace

void Navigator::reset(const Pose& pose, const Vec2& size)
{
    *this = {};
    m_flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD;
    m_viewpoint = overview(pose, size);
}

Box2 Navigator::pictureFrame(const Pose& pose, const Vec2& size) const
{
    const Vec2 picture = pictureSize(pose.scene);
    const Vec2 half = picture * (0.46 * m_frameZoom * size.cwiseQuotient(picture).minCoeff());
    return {size / 2 + m_frameShift - half, size / 2 + m_frameShift + half};
}

std::optional<Box2> Navigator::stage(const Pose& pose, const Vec2& size) const
{
    return sceneCamera(pose) ? pictureFrame(pose, size) : stageSeenBy(pose, camera(pose, size));
}

Camera Navigator::camera(const Pose& pose, const Vec2& size) const
{
    const NodePose* node = sceneCamera(pose);
    if (!node) {
        return m_viewpoint.camera(size);
    }
    Camera camera = cameraOf(*node, size);
    camera.height *= size.y() / pictureFrame(pose, size).sizes().y();
    camera.shift = m_frameShift;
    return camera;
}

Grid Navigator::grid(const Pose& pose, const Vec2& size) const
{
    const Camera seen = camera(pose, size);
    const Vec3 centre = sceneCamera(pose) ? seen.toWorld * Vec3(0, 0, -m_viewpoint.distance) : m_viewpoint.target;
    const auto axis = seen.orthographic ? sightAxis(seen) : std::nullopt;
    const double leastPixels = axis ? 12 : size.y() / 40;
    const double step = std::pow(10, std::ceil(std::log10(leastPixels * seen.unitsPerPixel(centre))));
    // Seen edge-on, the floor's lines would pile up into one bright stripe across the scene.
    const double slope = seen.orthographic ? seen.toWorld.linear()(1, 2) : seen.toWorld.translation().y() / (30 * step);
    return {axis.value_or(1), step, centre, axis.has_value(), axis ? 1 : std::clamp(std::abs(slope) / 0.04, 0.15, 1.0)};
}

QString Navigator::title(const Pose& pose) const
{
    if (const NodePose* node = sceneCamera(pose)) {
        return (m_locked ? "Steering " : "Through ") + node->node->name;
    }
    if (m_flat) {
        return "2D";
    }
    const Camera seen = m_viewpoint.camera({1, 1});
    QString projection = m_viewpoint.orthographic ? "Orthographic" : "Perspective";
    if (const auto axis = sightAxis(seen)) {
        const QStringList sides{"Right", "Left", "Top", "Bottom", "Front", "Back"};
        return sides[2 * *axis + (seen.forward()[*axis] > 0 ? 1 : 0)] + ' ' + projection.toLower();
    }
    return projection;
}

void Navigator::orbit(const Pose& pose, const Vec2& offset, const Vec2& size)
{
    if (m_flat) {
        pan(pose, offset, size);
        return;
    }
    if (const NodePose* node = sceneCamera(pose)) {
        const Camera seen = cameraOf(*node, size);
        const double ahead = seen.depthOf(m_viewpoint.target);
        m_viewpoint = Viewpoint::from(seen, ahead > seen.nearClip ? ahead : m_viewpoint.distance);
    } else if (m_onlyAxisIsOrthographic) {
        m_viewpoint.orthographic = false;
    }
    m_throughCamera = m_onlyAxisIsOrthographic = false;
    m_viewpoint.orbit(offset);
}

void Navigator::pan(const Pose& pose, const Vec2& offset, const Vec2& size)
{
    if (sceneCamera(pose)) {
        m_frameShift += offset;
    } else {
        m_viewpoint.pan(offset, size);
    }
}

void Navigator::zoom(const Pose& pose, double factor, const Vec2& pixel, const Vec2& size)
{
    if (!sceneCamera(pose)) {
        m_viewpoint.zoom(factor, pixel, size);
        return;
    }
    const double zoom = std::clamp(m_frameZoom * factor, 0.1, 100.0);
    const Vec2 anchor = pixel - size / 2;
    m_frameShift = anchor + (m_frameShift - anchor) * (zoom / std::exchange(m_frameZoom, zoom));
}

void Navigator::frame(const Box3& box, const Vec2& size)
{
    m_throughCamera = false;
    m_viewpoint.frame(box, size);
    if (m_flat) {
        m_viewpoint.target.z() = 0;
    }
}

void Navigator::lookAlong(double yaw, double pitch)
{
    if (!m_flat) {
        m_onlyAxisIsOrthographic = m_onlyAxisIsOrthographic || !m_viewpoint.orthographic;
        m_throughCamera = false;
        m_viewpoint = {m_viewpoint.target, yaw, pitch, m_viewpoint.distance, true};
    }
}

void Navigator::setOrthographic(bool on)
{
    m_viewpoint.orthographic = on || m_flat;
    m_throughCamera = m_onlyAxisIsOrthographic = false;
}

void Navigator::setThroughCamera(bool on)
{
    m_throughCamera = on;
    m_locked = false;
    m_frameZoom = 1;
    m_frameShift.setZero();
}

void Navigator::lockToCamera(bool on)
{
    on ? setThroughCamera(true) : void();
    m_locked = on;
}

void Navigator::follow(std::shared_ptr<Follower> follower, double frame)
{
    m_follower = std::move(follower);
    m_followed = m_follower ? m_follower->at(frame) : Vec3::Zero();
}

void Navigator::centreOnFollowed()
{
    m_viewpoint.target = {m_followed.x(), m_viewpoint.target.y(), m_flat ? 0 : m_followed.z()};
}

void Navigator::followTo(double frame)
{
    if (m_follower) {
        const Vec3 place = m_follower->at(frame);
        m_viewpoint.target += (place - std::exchange(m_followed, place)).cwiseProduct(Vec3(1, 1, m_flat ? 0 : 1));
    }
}

QVariantMap Navigator::state() const
{
    return {{"flat", m_flat},
            {"x", m_viewpoint.target.x()},
            {"y", m_viewpoint.target.y()},
            {"z", m_viewpoint.target.z()},
            {"yaw", m_viewpoint.yaw},
            {"pitch", m_viewpoint.pitch},
            {"distance", m_viewpoint.distance},
            {"orthographic", m_viewpoint.orthographic},
            {"onlyAxis", m_onlyAxisIsOrthographic},
            {"camera", m_throughCamera}};
}

void Navigator::restoreState(const QVariantMap& kept)
{
    if (kept["flat"] != m_flat) {
        return;
    }
    const auto number = [&](const char* name) { return kept[name].toDouble(); };
    m_viewpoint = {Vec3(number("x"), number("y"), number("z")), number("yaw"), number("pitch"), number("distance"),
                   kept["orthographic"].toBool()};
    m_onlyAxisIsOrthographic = kept["onlyAxis"].toBool();
    setThroughCamera(kept["camera"].toBool());
}

} // namespace keyarc
