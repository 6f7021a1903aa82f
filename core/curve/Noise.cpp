#include "core/curve/Noise.h"

namespace keyarc {
namespace {

/// SplitMix64's finaliser. The noise in saved scenes depends on it, so it must never change.
std::uint64_t mixed(std::uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// A cubic B-spline through values in -1..1, so it stays in that range and its acceleration has no jumps.
double wobble(std::uint64_t stream, double place, double cells)
{
    const double cell = std::floor(place);
    const double t = place - cell;
    const double s = 1 - t;
    const std::array weights{s * s * s, 4 - t * t * (6 - 3 * t), 4 - s * s * (6 - 3 * s), t * t * t};
    double sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const double at = cell + corner - 1;
        const auto index = static_cast<std::int64_t>(cells > 0 ? at - cells * std::floor(at / cells) : at);
        sum += weights[corner] * (static_cast<double>(mixed(stream + mixed(index)) >> 11) * 0x1p-52 - 1);
    }
    return sum / 6;
}

} // namespace

Value noiseAt(const Noise& noise, CurveKind kind, double frame, double loop)
{
    // A loop holds a whole number of cells, and at least two so that it moves.
    const double cells = loop > 0 ? std::max(std::round(loop / noise.period), 2.0) : 0;
    const double place = loop > 0 ? std::fmod(frame, loop) * cells / loop : frame / noise.period;
    Value sum = Value::Zero();
    for (int axis = 0; axis < (kind == CurveKind::Rotation ? 3 : 1); ++axis) {
        for (int octave = 0; octave < noise.octaves; ++octave) {
            const std::uint64_t stream = mixed(mixed(noise.seed) + axis * Noise::mostOctaves + octave);
            sum[axis] += std::ldexp(wobble(stream, std::ldexp(place, octave), std::ldexp(cells, octave)), -octave);
        }
    }
    return sum * noise.amount / (2 - std::ldexp(2.0, -noise.octaves));
}

} // namespace keyarc
