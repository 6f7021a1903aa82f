#include "core/eval/routes/PathShape.h"

#include "core/curve/Curve.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace keyarc {

namespace {

void computeHandles(const PropertyValues& path, const PointRun& run, std::span<PathPoint> points)
{
    const auto [first, count, closed] = run;
    std::vector<double> gaps;
    gaps.reserve(count);
    for (int index = 0; index < count; ++index) {
        gaps.push_back(
            std::pow((points[(index + 1) % count].place - points[index].place).norm(), path.number(Property::Alpha)));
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
        const Vec3 tcb = path.vector(Property::PointTcb, first + index);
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
}

/// What a matrix does to lengths. It is rounded, so that all turns of one stretch give the same.
Mat3 roundedMetric(const Mat3& linear)
{
    const Mat3 metric = linear.transpose() * linear;
    const double grain = std::exp2(std::logb(metric.trace()) - 44);
    return grain > 0 ? Mat3((metric / grain).array().round() * grain) : metric;
}

Mat3 stretchOf(const Mat3& metric)
{
    const Eigen::LDLT<Mat3> factors(metric);
    const Mat3 order = factors.transpositionsP() * Mat3::Identity();
    return factors.vectorD().cwiseMax(0).cwiseSqrt().asDiagonal() * Mat3(factors.matrixU()) * order;
}

} // namespace

std::vector<PointRun> pointRunsOf(const PropertyValues& path)
{
    const std::span<const double> starts = path.numbers(Property::PointStarts);
    std::vector<PointRun> runs;
    for (int index = 0, count = path.length(Property::Points); index < count; ++index) {
        const auto start = static_cast<PointStart>(index < std::ssize(starts) ? std::lround(starts[index]) : 0);
        if (index == 0 || start != PointStart::Nothing) {
            runs.push_back({index, 0, index == 0 ? path.flag(Property::Closed) : start == PointStart::ClosedSubpath});
        }
        ++runs.back().count;
    }
    return runs;
}

void setPointRuns(PropertyValues& path, std::span<const PointRun> runs)
{
    std::vector<double> starts(path.length(Property::Points));
    for (const auto& [first, count, closed] : runs) {
        if (count > 0 && first == 0) {
            path.setNumber(Property::Closed, closed ? 1 : 0);
        } else if (count > 0) {
            starts[first] = static_cast<int>(closed ? PointStart::ClosedSubpath : PointStart::OpenSubpath);
        }
    }
    path.setList(Property::PointStarts, starts);
}

std::vector<PathPoint> pathPoints(const PropertyValues& path)
{
    const auto places = path.numbers(Property::Points);
    const auto ins = path.numbers(Property::HandlesIn);
    const auto outs = path.numbers(Property::HandlesOut);
    const auto kinds = path.numbers(Property::PointKinds);
    std::vector<PathPoint> points;
    for (std::size_t at = 0; at < places.size(); at += 3) {
        points.push_back(
            {Vec3(&places[at]), Vec3(&ins[at]), Vec3(&outs[at]), static_cast<PointKind>(std::lround(kinds[at / 3]))});
    }
    for (const PointRun& run : pointRunsOf(path)) {
        const std::span own = std::span(points).subspan(run.first, run.count);
        if (run.count < 2 || path.flag(Property::OutlineBasis)) {
            std::ranges::for_each(own, [](PathPoint& point) { point = {point.place}; });
        } else if (std::ranges::count(own, PointKind::Computed, &PathPoint::kind) > 0) {
            computeHandles(path, run, own);
        }
    }
    return points;
}

std::vector<Cubic> pathCubics(const PropertyValues& path, const Mat3& linear)
{
    const std::vector<PathPoint> points = pathPoints(path);
    std::vector<Cubic> cubics;
    for (const PointRun& run : pointRunsOf(path)) {
        for (int index = run.first; run.count > 1 && index < run.first + run.count - (run.closed ? 0 : 1); ++index) {
            const PathPoint& from = points[index];
            const PathPoint& to = points[run.after(index)];
            cubics.push_back({{linear * from.place, linear * (from.place + from.out), linear * (to.place + to.in),
                               linear * to.place},
                              double(index),
                              index + 1.0});
        }
    }
    if (cubics.empty()) {
        const Vec3 only = points.empty() ? Vec3::Zero() : Vec3(linear * points.front().place);
        cubics.push_back({{only, only, only, only}});
    }
    return cubics;
}

Route pathRoute(const PropertyValues& path, const Mat3& linear)
{
    return {pathCubics(path, linear), path.flag(Property::Closed)};
}

std::shared_ptr<const Route> RouteCache::routeOf(const PropertyValues& path, const Mat3& linear) const
{
    const auto isUnchanged = [&](Property list) {
        const auto now = path.numbers(list);
        const auto before = m_path.numbers(list);
        return now.data() == before.data() || std::ranges::equal(now, before);
    };
    const std::scoped_lock lock(m_mutex);
    if (!m_route
        || !std::ranges::all_of(std::array{Property::Points, Property::HandlesIn, Property::HandlesOut}, isUnchanged)) {
        m_path = path;
        m_cubics = pathCubics(path, Mat3::Identity());
        m_measured.reset();
    } else if (linear == m_linear) {
        return m_route;
    }
    const auto placed = [&](const Mat3& by) {
        std::vector<Cubic> cubics = m_cubics;
        for (Cubic& cubic : cubics) {
            std::ranges::for_each(cubic.points, [&](Vec3& point) { point = by * point; });
        }
        return cubics;
    };
    const Mat3 metric = roundedMetric(linear);
    const Route& measured = m_measured && metric == m_metric
        ? *m_measured
        : m_measured.emplace(placed(stretchOf(metric)), path.flag(Property::Closed));
    m_metric = metric;
    m_linear = linear;
    m_route = std::make_shared<Route>(measured.laidAs(placed(linear)));
    return m_route;
}

} // namespace keyarc
