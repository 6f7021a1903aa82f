#pragma once

#include "core/geometry/Types.h"

#include <optional>

namespace keyarc {

struct Ray {
    Vec3 origin;
    Vec3 direction; ///< Unit length.

    [[nodiscard]] Vec3 at(double distance) const { return origin + distance * direction; }
};

/// These return the distance along the ray, which may be negative. Both sides of the surface can be hit.
[[nodiscard]] std::optional<double> hitPlane(const Ray& ray, const Vec3& point, const Vec3& normal);
[[nodiscard]] std::optional<double> hitTriangle(const Ray& ray, const Vec3& a, const Vec3& b, const Vec3& c);

/// The distance along `line` of its nearest point to `ray`. Empty if the two are parallel.
[[nodiscard]] std::optional<double> nearestAlong(const Ray& line, const Ray& ray);

[[nodiscard]] double distanceToSegment(const Vec2& point, const Vec2& from, const Vec2& to);

/// Whether a triangle, or a segment given with a repeated corner, overlaps the box.
[[nodiscard]] bool overlaps(const Box2& box, const Vec2& a, const Vec2& b, const Vec2& c);

} // namespace keyarc
