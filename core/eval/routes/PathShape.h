#pragma once

#include "core/geometry/Route.h"
#include "core/scene/PropertyValues.h"

#include <mutex>

namespace keyarc {

/// A path's lists, which all have one element for each point.
inline constexpr std::array pointLists{Property::Points,     Property::PointTcb,   Property::PointKinds,
                                       Property::HandlesIn,  Property::HandlesOut, Property::PointWeights,
                                       Property::PointStarts};

/// In the path's own space.
struct PathPoint {
    Vec3 place = Vec3::Zero();
    Vec3 in = Vec3::Zero(); ///< Bézier handles, relative to `place`.
    Vec3 out = Vec3::Zero();
    PointKind kind = PointKind::Computed;

    [[nodiscard]] const Vec3& handle(Side side) const { return side == Side::In ? in : out; }
    [[nodiscard]] bool isSmooth() const { return in.normalized().dot(out.normalized()) < -1 + 1e-6; }
};

/// The points of one subpath. Only an outline has more than one.
struct PointRun {
    int first = 0;
    int count = 0;
    bool closed = false;

    [[nodiscard]] int after(int point) const { return first + (point - first + 1) % count; }
};

[[nodiscard]] std::vector<PointRun> pointRunsOf(const PropertyValues& path);
void setPointRuns(PropertyValues& path, std::span<const PointRun> runs);

/// The points, with automatic handles computed. A B-spline outline gets zero handles, which gives its control polygon.
[[nodiscard]] std::vector<PathPoint> pathPoints(const PropertyValues& path);

/// The segments of every subpath, transformed by `linear`. Each runs over the index of its first point, and one more.
[[nodiscard]] std::vector<Cubic> pathCubics(const PropertyValues& path, const Mat3& linear);

/// The path transformed by `linear`. The route's parameter is the point index. An empty path is a point at the origin.
[[nodiscard]] Route pathRoute(const PropertyValues& path, const Mat3& linear);

/// Remembers the last pathRoute() of one node, so that a path which keeps its shape is measured once, however it turns.
class RouteCache {
public:
    [[nodiscard]] std::shared_ptr<const Route> routeOf(const PropertyValues& path, const Mat3& linear) const;

private:
    mutable std::mutex m_mutex;
    mutable std::vector<Cubic> m_cubics;     ///< In the path's own space.
    mutable std::optional<Route> m_measured; ///< Stretched, but not turned.
    mutable Mat3 m_metric;
    mutable std::shared_ptr<const Route> m_route;
    mutable PropertyValues m_path; ///< What made it. The copy shares its lists with the path until that is changed.
    mutable Mat3 m_linear;
};

} // namespace keyarc
