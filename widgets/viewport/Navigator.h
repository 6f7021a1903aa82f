#pragma once

#include "core/view/Follower.h"
#include "core/view/Navigation.h"
#include "widgets/render/Picture.h"

#include <QVariantMap>

namespace keyarc {

/// Where one view looks from: a free viewpoint, or the scene's camera with its frame panned and zoomed.
/// Sizes and positions are pixels.
class Navigator {
public:
    /// Frames the whole scene. A 2D scene stays face-on from then on.
    void reset(const Pose& pose, const Vec2& size);

    [[nodiscard]] Camera camera(const Pose& pose, const Vec2& size) const;
    /// The camera that is looked through, or null.
    [[nodiscard]] const NodePose* sceneCamera(const Pose& pose) const
    {
        return m_throughCamera ? pose.camera() : nullptr;
    }
    /// Where that camera's picture lies in the view.
    [[nodiscard]] Box2 pictureFrame(const Pose& pose, const Vec2& size) const;
    /// The same, or in a 2D scene's free view, where it films. Empty in any other view.
    [[nodiscard]] std::optional<Box2> stage(const Pose& pose, const Vec2& size) const;
    [[nodiscard]] Grid grid(const Pose& pose, const Vec2& size) const;
    [[nodiscard]] QString title(const Pose& pose) const;
    [[nodiscard]] const Viewpoint& viewpoint() const { return m_viewpoint; }
    [[nodiscard]] bool isFlat() const { return m_flat; }

    /// Pans instead in 2D. Leaves the camera's view, starting from where the camera stands.
    void orbit(const Pose& pose, const Vec2& offset, const Vec2& size);
    void pan(const Pose& pose, const Vec2& offset, const Vec2& size);
    void zoom(const Pose& pose, double factor, const Vec2& pixel, const Vec2& size);
    void frame(const Box3& box, const Vec2& size);
    /// An orthographic view from one side, which goes back to perspective when it is orbited.
    void lookAlong(double yaw, double pitch);
    void setOrthographic(bool on);
    /// This unlocks it.
    void setThroughCamera(bool on);
    /// While it is locked, the view's navigation is to move the camera instead.
    void lockToCamera(bool on);
    [[nodiscard]] bool isLocked(const Pose& pose) const { return m_locked && sceneCamera(pose); }

    /// From this frame on, the viewpoint goes along with the follower. Null ends that.
    void follow(std::shared_ptr<Follower> follower, double frame);
    /// Another follower for the same subject, as in another clip. The viewpoint goes to where it has the subject.
    void handOver(std::shared_ptr<Follower> follower) { m_follower = std::move(follower); }
    void centreOnFollowed();
    void followTo(double frame);
    [[nodiscard]] const Follower* follower() const { return m_follower.get(); }

    [[nodiscard]] QVariantMap state() const;
    /// Does nothing with a 2D scene's state in a 3D one, or the reverse.
    void restoreState(const QVariantMap& kept);

private:
    Viewpoint m_viewpoint;
    bool m_flat = false;
    bool m_onlyAxisIsOrthographic = false;
    bool m_throughCamera = false;
    bool m_locked = false;
    std::shared_ptr<Follower> m_follower;
    Vec3 m_followed = Vec3::Zero(); ///< Where its subject was when the viewpoint last went along.
    double m_frameZoom = 1;
    Vec2 m_frameShift = Vec2::Zero();
};

} // namespace keyarc
