#include "core/eval/routes/Trajectory.h"

#include "core/curve/Fitting.h"

namespace keyarc {

Trajectory::Trajectory(const Document& document, const Clip& clip, NodeId node)
{
    for (int index = 0; index < 16; ++index) {
        m_rest.data()[index] = fixedValue(document, clip, {node, Property::Rest, index}).x();
    }
    const double period = clip.period();
    for (int axis = 0; axis < 3; ++axis) {
        for (const Track& track :
             m_axes.emplace_back(document, clip, Address{node, Property::Position, axis}).tracks()) {
            for (const double frame : track.curve.keys.frames()) {
                m_frames.push_back(period > 0 ? frame - period * std::floor((frame - clip.start) / period) : frame);
            }
        }
    }
    if (period > 0 || m_frames.empty()) {
        m_frames.insert(m_frames.end(), {clip.start, clip.start + period});
    }
    m_frames = settledFrames(m_frames);

    Box3 box;
    std::ranges::for_each(m_frames, [&](double frame) { box.extend(m_rest * at(frame)); });
    const double tolerance = std::max({1e-7 * box.sizes().norm(), 1e-12 * box.min().norm(), 1e-12});
    std::vector<Cubic> cubics;
    for (std::size_t index = 1; index < m_frames.size(); ++index) {
        fit(cubics, m_frames[index - 1], m_frames[index], tolerance, m_frames.size() > 1000 ? 6 : 0);
    }
    if (cubics.empty()) {
        cubics.push_back({{box.min(), box.min(), box.min(), box.min()}, m_frames.front(), m_frames.front() + 1});
    }
    m_route = std::make_shared<Route>(std::move(cubics), period > 0);
}

double Trajectory::size() const
{
    Box3 box;
    for (const Cubic& cubic : m_route->cubics()) {
        std::ranges::for_each(cubic.points, [&](const Vec3& point) { box.extend(point); });
    }
    return std::min(m_route->length(), 5 * box.sizes().norm());
}

Vec3 Trajectory::at(double frame) const
{
    return {m_axes[0].at(frame).x(), m_axes[1].at(frame).x(), m_axes[2].at(frame).x()};
}

double Trajectory::progressAt(double frame) const
{
    const auto keyed = std::ranges::find_if(m_axes, [](const Stack& axis) { return !axis.tracks().empty(); });
    const bool beyond =
        !m_route->isClosed() && keyed != m_axes.end() && (frame < m_frames.front() || frame > m_frames.back());
    return m_route->progressOf(beyond ? repeatedFrame(keyed->tracks().front().curve, frame) : frame);
}

// A spline segment with automatic handles is one cubic in time. Weighted handles, easings and noise need several.
void Trajectory::fit(std::vector<Cubic>& cubics, double from, double to, double tolerance, int depth) const
{
    // Just short of the end, where a step may jump.
    const auto sample = [&](double t) {
        return m_rest * at(t < 1 ? std::lerp(from, to, t) : std::nextafter(to, from));
    };
    const Vec3 start = sample(0);
    const Vec3 early = sample(1.0 / 3) - start;
    const Vec3 late = sample(2.0 / 3) - start;
    const Vec3 end = sample(1) - start;
    const Cubic cubic{{start, start + (18 * early - 9 * late + 2 * end) / 6,
                       start + (18 * late - 9 * early - 5 * end) / 6, start + end},
                      from,
                      to};
    const auto misses = [&](double t) { return (cubic.at(t) - sample(t)).norm() > tolerance; };
    if (depth < 10 && std::ranges::any_of(std::array{0.13, 0.5, 0.88}, misses)) {
        fit(cubics, from, (from + to) / 2, tolerance, depth + 1);
        fit(cubics, (from + to) / 2, to, tolerance, depth + 1);
    } else {
        cubics.push_back(cubic);
    }
}

} // namespace keyarc
