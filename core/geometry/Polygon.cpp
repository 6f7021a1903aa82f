#include "core/geometry/Polygon.h"

#include "core/base/Error.h"

#include <algorithm>

namespace keyarc {
namespace {

/// Positive if the point is to the left of the line.
double leftOf(const Vec2& from, const Vec2& to, const Vec2& point)
{
    return (to - from).x() * (point - from).y() - (to - from).y() * (point - from).x();
}

} // namespace

std::vector<int> triangulate(std::span<const Vec3> corners)
{
    const int count = static_cast<int>(corners.size());
    Vec3 normal = Vec3::Zero();
    for (int corner = 2; corner < count; ++corner) {
        normal += (corners[corner - 1] - corners[0]).cross(corners[corner] - corners[0]);
    }
    // Positive if a, b, c wind the same way as the polygon.
    const auto turn = [&](int a, int b, int c) {
        return (corners[b] - corners[a]).cross(corners[c] - corners[a]).dot(normal);
    };
    std::vector<int> previous(count);
    std::vector<int> next(count);
    std::vector<int> reflex;
    for (int corner = 0; corner < count; ++corner) {
        previous[corner] = (corner + count - 1) % count;
        next[corner] = (corner + 1) % count;
        if (turn(previous[corner], corner, next[corner]) < 0) {
            reflex.push_back(corner);
        }
    }
    if (!reflex.empty() && count > mostConcaveCorners) {
        throw Error(QString("a concave face has %1 corners; the limit is %2").arg(count).arg(mostConcaveCorners));
    }
    const auto isEar = [&](int a, int b, int c) {
        return turn(a, b, c) >= 0 && std::ranges::none_of(reflex, [&](int other) {
                   const Vec3& place = corners[other];
                   return place != corners[a] && place != corners[b] && place != corners[c] && turn(a, b, other) >= 0
                       && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
               });
    };
    std::vector<int> triangles;
    for (int left = count, corner = 1, tried = 0; left > 2;) {
        const int before = previous[corner];
        const int after = next[corner];
        if (tried == left) {
            reflex.clear(); // A polygon that crosses itself can run out of ears, and what is left becomes a fan.
        }
        if (tried >= left || isEar(before, corner, after)) {
            triangles.insert(triangles.end(), {before, corner, after});
            std::erase(reflex, corner);
            next[before] = after;
            previous[after] = before;
            tried = tried >= left-- ? count : 0;
        } else {
            ++tried;
        }
        corner = after;
    }
    return triangles;
}

std::vector<Vec2> convexHull(std::vector<Vec2> points)
{
    // Andrew's monotone chain: the lower side from the left, and then the upper from the right.
    std::ranges::sort(points, {}, [](const Vec2& point) { return std::pair(point.x(), point.y()); });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    std::vector<Vec2> hull;
    for (int side = 0; side < 2 && points.size() > 2; ++side) {
        const std::size_t first = hull.size();
        for (const Vec2& point : points) {
            while (hull.size() > first + 1 && leftOf(hull[hull.size() - 2], hull.back(), point) <= 0) {
                hull.pop_back();
            }
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull.empty() ? points : hull;
}

double distanceToHull(std::span<const Vec2> hull, const Vec2& point)
{
    bool inside = hull.size() > 2;
    double nearest = HUGE_VAL;
    for (std::size_t index = 0; index < hull.size(); ++index) {
        const Vec2& from = hull[index];
        const Vec2 edge = hull[(index + 1) % hull.size()] - from;
        const double along = edge.isZero(0) ? 0 : std::clamp(edge.dot(point - from) / edge.squaredNorm(), 0.0, 1.0);
        nearest = std::min(nearest, (from + along * edge - point).norm());
        inside = inside && leftOf(from, from + edge, point) >= 0;
    }
    return inside ? 0 : nearest;
}

} // namespace keyarc
