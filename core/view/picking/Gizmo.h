#pragma once

#include "core/view/Camera.h"

namespace keyarc {

enum class GizmoKind { Move, Rotate, Scale };

/// What a drag may change: everything, one axis, or the plane across an axis.
struct AxisLock {
    enum Kind { Free, Axis, Plane } kind = Free;
    int axis = 0;

    bool operator==(const AxisLock&) const = default;
};

struct GizmoHandle {
    enum Shape { Arrow, Lever, Patch, Arc, Dot };
    AxisLock constraint;
    Shape shape = Dot;
    std::vector<Vec2> points; ///< Pixels: a line, a polygon for a patch, or a dot's centre.
};

/// A gizmo keeps its size on screen. The functions that measure a drag take pixels.
struct Gizmo {
    GizmoKind kind = GizmoKind::Move;
    Camera camera;
    Vec3 origin = Vec3::Zero();
    Mat3 axes = Mat3::Identity(); ///< Unit columns, in world space.

    /// Leaves out the handles that are seen too nearly end-on to drag.
    [[nodiscard]] std::vector<GizmoHandle> handles() const;
    [[nodiscard]] std::optional<AxisLock> handleAt(const Vec2& pixel) const;

    /// The world-space offset that keeps the grabbed point under the cursor. Empty beyond the horizon.
    [[nodiscard]] std::optional<Vec3> offset(AxisLock constraint, const Vec2& from, const Vec2& to) const;
    [[nodiscard]] Vec3 turnAxis(AxisLock constraint) const;
    /// Degrees about turnAxis() for one small step of a drag that began at `start`. Steps add up to any number of
    /// turns.
    [[nodiscard]] double turn(AxisLock constraint, const Vec2& start, const Vec2& from, const Vec2& to) const;
    /// Whether the pixel is inside a rotation gizmo's rings, where a drag acts as a trackball.
    [[nodiscard]] bool isOnBall(const Vec2& pixel) const;
    /// The trackball's rotation, as axis times degrees in world space.
    [[nodiscard]] Vec3 roll(const Vec2& from, const Vec2& to) const;
    /// One scale factor for each axis.
    [[nodiscard]] Vec3 factors(AxisLock constraint, const Vec2& from, const Vec2& to) const;
};

/// `factor` on the axes that the constraint lets change, and 1 on the others.
[[nodiscard]] Vec3 constrainedFactors(AxisLock constraint, double factor);

} // namespace keyarc
