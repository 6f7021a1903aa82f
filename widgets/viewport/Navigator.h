#pragma once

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
    void setThroughCamera(bool on);

    [[nodiscard]] QVariantMap state() const;
    /// Does nothing with a 2D scene's state in a 3D one, or the reverse.
    void restoreState(const QVariantMap& kept);

private:
    Viewpoint m_viewpoint;
    bool m_flat = false;
    bool m_onlyAxisIsOrthographic = false;
    bool m_throughCamera = false;
    double m_frameZoom = 1;
    Vec2 m_frameShift = Vec2::Zero();
};

} // namespace keyarc
