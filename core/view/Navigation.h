#pragma once

#include "core/view/Camera.h"

namespace keyarc {

/// A viewpoint that turns about a target with Y kept up.
struct Viewpoint {
    Vec3 target = Vec3::Zero();
    double yaw = 35;    ///< Degrees about Y; at 0 the view is from +Z.
    double pitch = -22; ///< Degrees, -90 (from above) to 90.
    double distance = 10;
    bool orthographic = false;

    /// Face-on to the XY plane, as 2D work is seen.
    [[nodiscard]] static Viewpoint flat() { return {.yaw = 0, .pitch = 0, .distance = 17, .orthographic = true}; }
    /// Standing where the camera stands, with the target `distance` ahead. Roll and focal length are not kept.
    [[nodiscard]] static Viewpoint from(const Camera& camera, double distance);

    [[nodiscard]] Quat rotation() const;
    [[nodiscard]] Camera camera(const Vec2& size) const;

    /// Offsets and positions are pixels in a picture of `size`.
    void orbit(const Vec2& offset);
    void pan(const Vec2& offset, const Vec2& size);
    /// A factor over 1 moves closer. What is under `pixel`, at the target's depth, stays there.
    void zoom(double factor, const Vec2& pixel, const Vec2& size);
    /// Fits the box with a margin. A box that is one point is centred at the present distance.
    void frame(const Box3& box, const Vec2& size);

    bool operator==(const Viewpoint&) const = default;
};

/// The box to frame for these nodes and their descendants; with no nodes, for all that is shown. A joint also adds its
/// parent joint's origin.
[[nodiscard]] Box3 framingBox(const Pose& pose, std::span<const NodeId> nodes = {});

/// The pixels that a 2D scene's camera films, as `view` sees them. Empty for any other scene.
[[nodiscard]] std::optional<Box2> stageSeenBy(const Pose& pose, const Camera& view);

/// The first view of a scene: all of it, face-on if it is 2D.
[[nodiscard]] Viewpoint overview(const Pose& pose, const Vec2& size);

} // namespace keyarc
