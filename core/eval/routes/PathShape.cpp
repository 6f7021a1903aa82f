#include "core/eval/routes/PathShape.h"

#include "core/curve/Curve.h"

#include <algorithm>

namespace keyarc {

std::vector<PathPoint> pathPoints(const PropertyValues& path)
{
    const int count = path.length(Property::Points);
    const bool closed = path.flag(Property::Closed);
    std::vector<PathPoint> points;
    std::vector<double> gaps;
    for (int index = 0; index < count; ++index) {
        points.push_back({path.vector(Property::Points, index), path.vector(Property::HandlesIn, index),
                          path.vector(Property::HandlesOut, index),
                          static_cast<PointKind>(std::lround(path.numbers(Property::PointKinds)[index]))});
        gaps.push_back(std::pow((path.vector(Property::Points, (index + 1) % count) - points.back().place).norm(),
                                path.number(Property::Alpha)));
    }
    if (count < 2 || path.flag(Property::OutlineBasis)) {
        std::ranges::for_each(points, [](PathPoint& point) { point = {point.place}; });
        return points;
    }
    // The handles are computed as for an animation curve whose frames are the path's knots. Coincident points get a
    // tiny knot interval, which makes a corner.
    const double widest = std::max(std::ranges::max(gaps), 1e-300);
    std::ranges::for_each(gaps, [&](double& gap) { gap = std::max(100 * gap / widest, 1e-5); });
    std::vector<Key> keys;
    double knot = 0;
    for (int step = 0; step < count + int(closed); ++step) {
        const int index = step % count;
        const PathPoint& point = points[index];
        const Vec3 tcb = path.vector(Property::PointTcb, index);
        keys.push_back({knot,
                        vectorValue(point.place),
                        {.tangent = point.kind == PointKind::Computed ? Tangent::Tcb : Tangent::Free,
                         .tcb = {tcb.x(), tcb.y(), tcb.z()},
                         .in = {-gaps[(index + count - 1) % count] / 3, vectorValue(point.in)},
                         .out = {gaps[index] / 3, vectorValue(point.out)}}});
        knot += gaps[index];
    }
    const Curve curve{KeyList(CurveKind::Vector, keys), closed ? Extrapolation::Cycle : Extrapolation::Constant};
    for (int index = 0; index < count; ++index) {
        points[index].in = handleAt(curve, index, Side::In).value.head<3>();
        points[index].out = handleAt(curve, index, Side::Out).value.head<3>();
    }
    return points;
}

Route pathRoute(const PropertyValues& path, const Mat3& linear)
{
    std::vector<PathPoint> points = pathPoints(path);
    if (points.size() < 2) {
        points.assign(2, {points.empty() ? Vec3::Zero() : points.front().place});
    } else if (path.flag(Property::Closed)) {
        points.push_back(points.front());
    }
    std::vector<Cubic> cubics;
    for (int index = 0; index + 1 < std::ssize(points); ++index) {
        const PathPoint& from = points[index];
        const PathPoint& to = points[index + 1];
        cubics.push_back(
            {{linear * from.place, linear * (from.place + from.out), linear * (to.place + to.in), linear * to.place},
             double(index),
             index + 1.0});
    }
    return {std::move(cubics), path.flag(Property::Closed)};
}

std::shared_ptr<const Route> RouteCache::routeOf(const PropertyValues& path, const Mat3& linear) const
{
    std::vector<double> source(linear.data(), linear.data() + 9);
    for (const Property list : {Property::Points, Property::HandlesIn, Property::HandlesOut}) {
        std::ranges::copy(path.numbers(list), std::back_inserter(source));
    }
    const std::scoped_lock lock(m_mutex);
    if (source != m_source) {
        m_route = std::make_shared<Route>(pathRoute(path, linear));
        m_source = std::move(source);
    }
    return m_route;
}

} // namespace keyarc
