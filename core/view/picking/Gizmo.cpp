#include "core/view/picking/Gizmo.h"

namespace keyarc {
namespace {

constexpr double radius = 80;   // Pixels.
constexpr double endOn = 0.985; // The cosine beyond which an axis points at the eye.

Vec2 pixelAt(const Gizmo& gizmo, const Vec3& pixelsFromOrigin)
{
    const Vec3 point = gizmo.origin + pixelsFromOrigin * gizmo.camera.unitsPerPixel(gizmo.origin);
    return gizmo.camera.project(point).value_or(Vec2::Zero());
}

/// The half of a ring that faces the eye, or all of it when it is seen face-on.
std::vector<Vec2> ring(const Gizmo& gizmo, const Vec3& axis, double pixels)
{
    const Vec3 toEye = -gizmo.camera.directionTo(gizmo.origin);
    const bool whole = std::abs(axis.dot(toEye)) > 0.9;
    const Vec3 front = whole ? axis.unitOrthogonal() : (toEye - axis * axis.dot(toEye)).normalized();
    std::vector<Vec2> points;
    for (int degrees = whole ? -180 : -100; degrees <= (whole ? 180 : 100); degrees += 5) {
        points.push_back(pixelAt(gizmo, turnAbout(axis, degrees) * front * pixels));
    }
    return points;
}

double pixelsFrom(const GizmoHandle& handle, const Vec2& pixel)
{
    const auto& points = handle.points;
    if (handle.shape == GizmoHandle::Dot) {
        return (points[0] - pixel).norm() - 5;
    }
    const Box2 spot(pixel, pixel);
    if (handle.shape == GizmoHandle::Patch
        && (overlaps(spot, points[0], points[1], points[2]) || overlaps(spot, points[0], points[2], points[3]))) {
        return 0;
    }
    double nearest = HUGE_VAL;
    for (std::size_t index = 1; index < points.size(); ++index) {
        nearest = std::min(nearest, distanceToSegment(pixel, points[index - 1], points[index]));
    }
    return nearest;
}

} // namespace

std::vector<GizmoHandle> Gizmo::handles() const
{
    std::vector<GizmoHandle> all;
    const auto centre = camera.project(origin);
    if (!centre) {
        return all;
    }
    const Vec3 sight = camera.directionTo(origin);
    const bool faceOn = (axes.transpose() * sight).cwiseAbs().maxCoeff() > 1 - 1e-9;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 along = axes.col(axis);
        const double facing = std::abs(along.dot(sight));
        if (kind == GizmoKind::Rotate) {
            if (!faceOn || facing > endOn) {
                all.push_back({{AxisLock::Axis, axis}, GizmoHandle::Arc, ring(*this, along, radius)});
            }
            continue;
        }
        if (facing < endOn) {
            all.push_back({{AxisLock::Axis, axis},
                           kind == GizmoKind::Move ? GizmoHandle::Arrow : GizmoHandle::Lever,
                           {pixelAt(*this, 14 * along), pixelAt(*this, radius * along)}});
        }
        if (facing > 0.25 && !faceOn) {
            const Vec3 u = axes.col((axis + 1) % 3);
            const Vec3 v = axes.col((axis + 2) % 3);
            all.push_back({{AxisLock::Plane, axis},
                           GizmoHandle::Patch,
                           {pixelAt(*this, 28 * (u + v)), pixelAt(*this, 42 * u + 28 * v), pixelAt(*this, 42 * (u + v)),
                            pixelAt(*this, 28 * u + 42 * v)}});
        }
    }
    if (kind != GizmoKind::Rotate) {
        all.push_back({{}, GizmoHandle::Dot, {*centre}});
    } else if (!faceOn) {
        all.push_back({{}, GizmoHandle::Arc, ring(*this, sight, 1.2 * radius)});
    }
    return all;
}

std::optional<AxisLock> Gizmo::handleAt(const Vec2& pixel) const
{
    std::optional<AxisLock> best;
    double nearest = 7;
    for (const GizmoHandle& handle : handles()) {
        if (const double pixels = pixelsFrom(handle, pixel); pixels < nearest) {
            nearest = pixels;
            best = handle.constraint;
        }
    }
    return best;
}

std::optional<Vec3> Gizmo::offset(AxisLock constraint, const Vec2& from, const Vec2& to) const
{
    const Vec3 axis = axes.col(constraint.axis);
    const auto grabbed = [&](const Vec2& pixel) -> std::optional<Vec3> {
        const Ray ray = camera.rayThrough(pixel);
        const Ray line{origin, axis};
        const bool alongAxis = constraint.kind == AxisLock::Axis;
        const auto distance = alongAxis
            ? nearestAlong(line, ray)
            : hitPlane(ray, origin, constraint.kind == AxisLock::Plane ? axis : camera.forward());
        if (!distance) {
            return {};
        }
        const Vec3 point = (alongAxis ? line : ray).at(*distance);
        return camera.depthOf(point) >= camera.nearClip ? std::optional(point) : std::nullopt;
    };
    const auto first = grabbed(from);
    const auto last = grabbed(to);
    return first && last ? std::optional<Vec3>(*last - *first) : std::nullopt;
}

Vec3 Gizmo::turnAxis(AxisLock constraint) const
{
    return constraint.kind == AxisLock::Free ? Vec3(-camera.forward()) : Vec3(axes.col(constraint.axis));
}

double Gizmo::turn(AxisLock constraint, const Vec2& start, const Vec2& from, const Vec2& to) const
{
    const Vec2 centre = pixelAt(*this, Vec3::Zero());
    const Vec3 axis = turnAxis(constraint);
    const Vec3 toEye = -camera.directionTo(origin);
    if (std::abs(axis.dot(toEye)) < 0.3 && (start - centre).norm() < 1.1 * radius) {
        // Circling a ring that is seen edge-on is awkward, so its near side is pulled along instead.
        const Vec2 along = (pixelAt(*this, axis.cross(toEye)) - centre).normalized();
        return toDegrees((to - from).dot(along) / radius);
    }
    const Vec2 a = from - centre;
    const Vec2 b = to - centre;
    const double anticlockwise = toDegrees(std::atan2(a.y() * b.x() - a.x() * b.y(), a.dot(b)));
    return axis.dot(toEye) < 0 ? -anticlockwise : anticlockwise;
}

bool Gizmo::isOnBall(const Vec2& pixel) const
{
    const auto centre = camera.project(origin);
    return kind == GizmoKind::Rotate && centre && (pixel - *centre).norm() < radius;
}

Vec3 Gizmo::roll(const Vec2& from, const Vec2& to) const
{
    return camera.toWorld.linear() * Vec3(to.y() - from.y(), to.x() - from.x(), 0) * toDegrees(1 / radius);
}

Vec3 Gizmo::factors(AxisLock constraint, const Vec2& from, const Vec2& to) const
{
    const Vec2 arm = from - pixelAt(*this, Vec3::Zero());
    // A drag from the centre has no radius to scale by, so moving right grows and moving left shrinks.
    const bool central = arm.norm() < 13;
    return constrainedFactors(constraint,
                              central ? std::exp2(std::clamp((to - from).x() / radius, -30.0, 30.0))
                                      : 1 + (to - from).dot(arm) / arm.squaredNorm());
}

Vec3 constrainedFactors(AxisLock constraint, double factor)
{
    Vec3 factors = Vec3::Constant(constraint.kind == AxisLock::Axis ? 1 : factor);
    if (constraint.kind != AxisLock::Free) {
        factors[constraint.axis] = constraint.kind == AxisLock::Axis ? factor : 1;
    }
    return factors;
}

} // namespace keyarc
