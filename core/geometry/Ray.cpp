#include "core/geometry/Ray.h"

#include <algorithm>

namespace keyarc {

std::optional<double> hitPlane(const Ray& ray, const Vec3& point, const Vec3& normal)
{
    const double approach = ray.direction.dot(normal);
    if (std::abs(approach) <= 1e-9 * normal.norm()) {
        return {};
    }
    return (point - ray.origin).dot(normal) / approach;
}

std::optional<double> hitTriangle(const Ray& ray, const Vec3& a, const Vec3& b, const Vec3& c)
{
    const Vec3 normal = (b - a).cross(c - a);
    const auto distance = hitPlane(ray, a, normal);
    if (!distance) {
        return {};
    }
    const Vec3 point = ray.at(*distance);
    // The slack closes the crack between neighbouring triangles.
    const auto inside = [&](const Vec3& from, const Vec3& to) {
        return (to - from).cross(point - from).dot(normal) >= -1e-9 * normal.squaredNorm();
    };
    return inside(a, b) && inside(b, c) && inside(c, a) ? distance : std::nullopt;
}

std::optional<double> nearestAlong(const Ray& line, const Ray& ray)
{
    const Vec3 across = line.direction.cross(ray.direction);
    if (across.squaredNorm() < 1e-8) {
        return {};
    }
    return (ray.origin - line.origin).cross(ray.direction).dot(across) / across.squaredNorm();
}

double distanceToSegment(const Vec2& point, const Vec2& from, const Vec2& to)
{
    const Vec2 along = to - from;
    const double t = std::clamp((point - from).dot(along) / std::max(along.squaredNorm(), 1e-300), 0.0, 1.0);
    return (from + t * along - point).norm();
}

bool overlaps(const Box2& box, const Vec2& a, const Vec2& b, const Vec2& c)
{
    // Convex shapes are apart only if the normal of one of their edges separates them.
    const auto separates = [&](const Vec2& edge) {
        const Vec2 normal(-edge.y(), edge.x());
        const double centre = box.center().dot(normal);
        const double reach = box.sizes().dot(normal.cwiseAbs()) / 2;
        const auto [low, high] = std::minmax({a.dot(normal), b.dot(normal), c.dot(normal)});
        return high < centre - reach || low > centre + reach;
    };
    return !(separates({1, 0}) || separates({0, 1}) || separates(b - a) || separates(c - b) || separates(a - c));
}

} // namespace keyarc
