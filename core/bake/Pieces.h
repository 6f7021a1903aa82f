#pragma once

#include "core/bake/Sampler.h"
#include "core/base/Error.h"
#include "core/base/Limits.h"

#include <span>
#include <utility>

/// What the stages of fitSampler() share: samples of a signal, and how their errors are measured.
namespace keyarc::pieces {

constexpr double floatGrain = 2.4e-7;    // Twice the relative spacing of floats.
constexpr double jumpLength = 1.0 / 512; // Frames.

/// The shortest segment, in frames, at this many frames from the start, since float times get coarser. An IK limb needs
/// segments this short as it straightens, since its speed is unbounded there.
inline double shortestPieceAt(double frames)
{
    return std::max(shortestPiece, 2 * floatGrain * frames);
}

struct SignalSample {
    double frame = 0;
    Numbers value;
};

using Samples = std::span<const SignalSample>;

/// The slopes at the ends of a Hermite segment, per frame.
struct Slopes {
    Numbers out;
    Numbers in;
};

/// The weights of the far value, and of the two slopes times the segment's length.
inline Vec3 hermiteBasis(double t)
{
    return {t * t * (3 - 2 * t), t * (1 - t) * (1 - t), t * t * (t - 1)};
}

inline void requireRoomForKey(std::size_t keys)
{
    if (std::cmp_greater_equal(keys, limits::keysPerChannel)) {
        throw Error(QString("it would take more than %1 keys in one channel").arg(limits::keysPerChannel));
    }
}

inline Sampler samplerOf(Interpolation way, const std::vector<SignalSample>& knots, const std::vector<Slopes>& slopes)
{
    const Eigen::Index count = std::ssize(knots);
    Sampler sampler{way, {}, Eigen::MatrixXd(knots.front().value.size(), count)};
    for (Eigen::Index key = 0; key < count; ++key) {
        sampler.frames.push_back(knots[key].frame);
        sampler.values.col(key) = knots[key].value;
    }
    if (way == Interpolation::Hermite) {
        sampler.in = sampler.out = Eigen::MatrixXd::Zero(sampler.values.rows(), count);
        for (Eigen::Index key = 0; key + 1 < count; ++key) {
            sampler.out.col(key) = slopes[key].out;
            sampler.in.col(key + 1) = slopes[key].in;
        }
    }
    return sampler;
}

template <class Change>
double sizeOf(const Signal& signal, const Change& change)
{
    return signal.leverage.size() > 0 ? change.cwiseAbs().dot(signal.leverage) : change.norm();
}

inline double gapOf(const Signal& signal, const Numbers& a, const Numbers& b)
{
    if (!signal.rotation) {
        return sizeOf(signal, a - b);
    }
    const Vec4 first = Vec4(a).normalized();
    const Vec4 second = Vec4(b).normalized();
    return 2 * std::min((first - second).norm(), (first + second).norm());
}

} // namespace keyarc::pieces
