#include "core/bake/Leaps.h"

#include "core/bake/Sampler.h"
#include "core/eval/surface/Surface.h"

namespace keyarc {
namespace {

struct Leap {
    double frame = 0;
    double size = 0;
};

/// Finds a discontinuity by narrowing repeatedly to the quarter of the interval whose change differs most from the
/// mean. Gives up once that change is less than `least`.
Leap leapWithin(double margin, double frame, double least, const std::function<Eigen::Matrix3Xd(double)>& at)
{
    std::array<double, 5> times{frame - margin, 0, 0, 0, frame + margin};
    std::array<Eigen::Matrix3Xd, 5> values{at(times[0]), {}, {}, {}, at(times[4])};
    double size = least;
    for (int level = 0; level < 17 && size >= least && times[4] - times[0] > 1e-13 * std::abs(frame); ++level) {
        for (const int index : {1, 2, 3}) {
            times[index] = std::lerp(times[0], times[4], index / 4.0);
            values[index] = at(times[index]);
        }
        const int odd = std::ranges::max(std::array{0, 1, 2, 3}, {}, [&](int index) {
            return (values[index + 1] - values[index] - (values[4] - values[0]) / 4).norm();
        });
        size = (values[odd + 1] - values[odd]).norm();
        times = {times[odd], 0, 0, 0, times[odd + 1]};
        values[0] = values[odd];
        values[4] = values[odd + 1];
    }
    return {times[0], size};
}

/// A jump that is taken back at once cancels out over a wide interval, so narrower ones are searched too.
Leap leapNear(double frame, double least, const std::function<Eigen::Matrix3Xd(double)>& at)
{
    Leap leap;
    for (int zoom = 1; zoom <= 16 && leap.size < least; zoom *= 4) {
        leap = leapWithin(jumpMargin / zoom, frame, least, at);
    }
    return leap;
}

Eigen::Matrix3Xd worldsAt(const Evaluator& evaluator, double frame)
{
    const Pose pose = evaluator.evaluate(frame);
    Eigen::Matrix3Xd all(3, 4 * std::ssize(pose.nodes));
    for (Eigen::Index index = 0; index < std::ssize(pose.nodes); ++index) {
        all.middleCols<4>(4 * index) = pose.nodes[index].world.affine();
    }
    return all;
}

} // namespace

bool Leaps::ofNodesNear(double frame, double size)
{
    if (std::any_of(m_known.lower_bound(frame - jumpMargin), m_known.upper_bound(frame + jumpMargin),
                    [&](const auto& known) { return known.second >= size; })) {
        return true;
    }
    const Leap leap = leapNear(frame, size, [this](double time) { return worldsAt(m_evaluator, time); });
    if (leap.size >= size) {
        m_known[leap.frame] = leap.size;
    }
    return leap.size >= size;
}

bool Leaps::outrunKeysAt(double frame, double size) const
{
    const Eigen::Matrix3Xd change =
        worldsAt(m_evaluator, frame + shortestPiece) - worldsAt(m_evaluator, frame - shortestPiece);
    return change.colwise().norm().maxCoeff() >= size;
}

bool Leaps::ofVertexNear(double frame, double size, int node, Eigen::Index vertex) const
{
    const auto at = [&](double time) -> Eigen::Matrix3Xd {
        const Pose pose = m_evaluator.evaluate(time);
        const Eigen::Matrix3Xd places = surfaceOf(pose, pose.nodes[node]).worldPositions();
        return pose.nodes[node].visible && vertex < places.cols() ? Vec3(places.col(vertex)) : Vec3::Constant(1e9);
    };
    return leapNear(frame, size, at).size >= size;
}

} // namespace keyarc
