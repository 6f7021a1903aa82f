#pragma once

#include "core/eval/Pose.h"
#include "core/geometry/Ray.h"
#include "core/scene/Lens.h"

namespace keyarc {

/// Maps the world to a picture whose pixels count right and down from its top left.
struct Camera {
    Affine toWorld = Affine::Identity(); ///< Rigid. It looks down its own -Z.
    bool orthographic = false;
    /// The picture's height in world units; in perspective, measured at a distance of one.
    double height = 1;
    double nearClip = 0.1;
    double farClip = 1000;
    Vec2 size{1, 1};           ///< Pixels.
    Vec2 shift = Vec2::Zero(); ///< Pixels by which the picture is moved.

    [[nodiscard]] Vec3 forward() const { return -toWorld.linear().col(2); }
    /// Distance in front of the camera.
    [[nodiscard]] double depthOf(const Vec3& point) const { return (point - toWorld.translation()).dot(forward()); }
    /// The unit direction in which the camera sees `point`.
    [[nodiscard]] Vec3 directionTo(const Vec3& point) const;
    [[nodiscard]] double unitsPerPixel(const Vec3& point) const;

    /// Empty for a point behind the near plane.
    [[nodiscard]] std::optional<Vec2> project(const Vec3& point) const;
    /// The part of a line that is in front of the near plane.
    [[nodiscard]] std::optional<std::array<Vec2, 2>> project(Vec3 from, Vec3 to) const;
    /// Starts on the near plane.
    [[nodiscard]] Ray rayThrough(const Vec2& pixel) const;
    /// World to OpenGL's clip space.
    [[nodiscard]] Mat4 worldToClip() const;
    /// The same view with its width and height in pixels multiplied by `factor`.
    [[nodiscard]] Camera scaled(double factor) const;

    bool operator==(const Camera& other) const;
};

/// What a camera node sees. Its scale is ignored.
[[nodiscard]] Camera cameraOf(const NodePose& node, const Vec2& size);

/// The world-space transform that makes `to` see the scene as `from` does, in normalised picture coordinates. Both
/// cameras must be perspective, or both orthographic.
[[nodiscard]] Affine carriedOver(const Camera& from, const Camera& to);

} // namespace keyarc
