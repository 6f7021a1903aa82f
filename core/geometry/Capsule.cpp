#include "core/geometry/Capsule.h"

#include <algorithm>

namespace keyarc {

Vec3 Capsule::nearestTo(const Vec3& point) const
{
    const Vec3 axis = end - start;
    return axis.isZero(0) ? start
                          : Vec3(start + axis * std::clamp(axis.dot(point - start) / axis.squaredNorm(), 0.0, 1.0));
}

Vec3 Capsule::nearestTo(const Capsule& other) const
{
    // The nearest point of the two whole lines is clamped to this segment, then to the other, and then to this again.
    const Vec3 axis = end - start;
    const Vec3 across = other.end - other.start;
    const Vec3 normal = axis.cross(across);
    const double along = normal.squaredNorm() > 1e-18 * axis.squaredNorm() * across.squaredNorm()
        ? (other.start - start).cross(across).dot(normal) / normal.squaredNorm()
        : 0;
    return nearestTo(other.nearestTo(Vec3(start + axis * std::clamp(along, 0.0, 1.0))));
}

double Capsule::gapTo(const Capsule& other) const
{
    const Vec3 own = nearestTo(other);
    return (other.nearestTo(own) - own).norm() - radius - other.radius;
}

} // namespace keyarc
