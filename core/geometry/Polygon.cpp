#include "core/geometry/Polygon.h"

#include "core/base/Error.h"

#include <algorithm>

namespace keyarc {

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

} // namespace keyarc
