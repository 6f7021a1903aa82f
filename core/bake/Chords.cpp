#include "core/bake/Chords.h"

#include "core/bake/Pieces.h"
#include "core/geometry/Rotation.h"

namespace keyarc {
namespace {

using namespace pieces;

/// The frame itself if it is whole, or else the last one before it whose time a float holds exactly. Late in a fast
/// clip, rounding a key's time would otherwise cost more than the tolerance.
double writable(const Signal& signal, double frame)
{
    const double start = signal.timing.marks.front();
    if (const double whole = start + std::round(frame - start); std::abs(frame - whole) < frameTolerance) {
        return whole;
    }
    const double seconds = (frame - start) / signal.fps;
    const auto nearest = static_cast<float>(seconds);
    return start + (nearest > seconds ? std::nextafter(nearest, 0.0F) : nearest) * signal.fps;
}

/// The value at `frame`, on the segment that starts at `key`.
Numbers valueOn(const Signal& signal, const Sampler& curve, Eigen::Index key, double frame)
{
    const double length = curve.frames[key + 1] - curve.frames[key];
    const double t = (frame - curve.frames[key]) / length;
    const auto from = curve.values.col(key);
    const auto to = curve.values.col(key + 1);
    Numbers value = to;
    if (t < 1 && curve.interpolation == Interpolation::Hermite) {
        const Vec3 basis = hermiteBasis(t);
        value =
            from + basis[0] * (to - from) + length * (basis[1] * curve.out.col(key) + basis[2] * curve.in.col(key + 1));
    } else if (t < 1 && signal.rotation) {
        value = slerp(toQuat(from), alignedWith(toQuat(to), toQuat(from)), t).coeffs();
    } else if (t < 1) {
        value = from + t * (to - from);
    }
    if (signal.rotation) {
        value.normalize();
    }
    return value;
}

/// Adds knots from the last one up to `frame`, which lies on the segment that leaves `key`.
void addChords(const Signal& signal, std::vector<SignalSample>& knots, const Sampler& curve, Eigen::Index key,
               double frame, double tolerance)
{
    const double start = curve.frames.front();
    const double from = knots.back().frame;
    const Numbers& first = knots.back().value;
    Numbers last = valueOn(signal, curve, key, frame);
    if (signal.rotation && last.dot(first) < 0) {
        last = -last;
    }
    double error = 0;
    // A cubic is farthest from its chord in the middle or, if it crosses the chord there, at 0.21 and 0.79.
    for (const double t : {0.21, 0.5, 0.79}) {
        const Numbers wanted = valueOn(signal, curve, key, std::lerp(from, frame, t));
        error = std::max(error, gapOf(signal, first + t * (last - first), wanted));
        if (signal.rotation && t != 0.5) {
            error = std::max(error, gapOf(signal, slerp(toQuat(first), toQuat(last), t).coeffs(), wanted));
        }
    }
    const double slack = std::max(tolerance, floatGrain * std::max(sizeOf(signal, first), sizeOf(signal, last)));
    const double room = std::floor((frame - from) / shortestPieceAt(frame - start));
    if (!(error > slack) || room < 2) {
        requireRoomForKey(knots.size());
        knots.push_back({frame, std::move(last)});
        return;
    }
    // The error falls with the square of a chord's length. A long stretch is halved, since its bend varies.
    const double wanted = std::ceil(1.1 * std::sqrt(error / slack));
    const int count = wanted > 8 ? 2 : static_cast<int>(std::min(wanted, room));
    for (int chord = 1; chord < count; ++chord) {
        addChords(signal, knots, curve, key, writable(signal, std::lerp(from, frame, double(chord) / count)),
                  tolerance);
    }
    addChords(signal, knots, curve, key, frame, tolerance);
}

} // namespace

Sampler flattened(const Signal& signal, const Sampler& curve, double tolerance, bool ownKeys)
{
    std::vector<SignalSample> knots{{curve.frames.front(), curve.values.col(0)}};
    signal.rotation ? knots.front().value.normalize() : void();
    for (Eigen::Index key = 0; key + 1 < curve.values.cols(); ++key) {
        const std::vector<double>& frames = curve.frames;
        const bool moves = !ownKeys && key + 2 < curve.values.cols()
            && std::min(frames[key + 1] - frames[key], frames[key + 2] - frames[key + 1]) > 2 * jumpLength;
        addChords(signal, knots, curve, key, moves ? writable(signal, frames[key + 1]) : frames[key + 1], tolerance);
    }
    return samplerOf(Interpolation::Linear, knots, {});
}

} // namespace keyarc
