#include "core/bake/Sampler.h"

#include "core/bake/Chords.h"
#include "core/bake/Pieces.h"
#include "core/geometry/Rotation.h"

#include <ranges>
#include <utility>

namespace keyarc {
namespace {

using namespace pieces;

constexpr int samplesAPiece = 6;

/// Fits the end slopes by least squares, which is exact for a cubic. Fewer than four samples give the chord's slope.
Slopes slopesThrough(Samples samples)
{
    const SignalSample& first = samples.front();
    const double length = samples.back().frame - first.frame;
    const Numbers chord = samples.back().value - first.value;
    if (samples.size() < 4) {
        return {chord / length, chord / length};
    }
    Eigen::Matrix2d normal = Eigen::Matrix2d::Zero();
    Eigen::MatrixX2d sums = Eigen::MatrixX2d::Zero(chord.size(), 2);
    for (const SignalSample& sample : samples) {
        const Vec3 basis = hermiteBasis((sample.frame - first.frame) / length);
        normal += basis.tail<2>() * basis.tail<2>().transpose();
        for (const int end : {0, 1}) {
            sums.col(end) += (sample.value - first.value - basis[0] * chord) * basis[1 + end];
        }
    }
    const Eigen::MatrixX2d slopes = sums * normal.inverse() / length;
    return {slopes.col(0), slopes.col(1)};
}

/// The time of an inner sample. Spacing is uneven, so that a steady spin cannot alias and look still. From a frame down
/// to a quarter of one, a piece's times are among those of its halves, so that no pose is worked out in vain.
double unevenFrame(double first, double last, int step, int steps)
{
    if (last - first < 0.25 || last - first > 1) {
        return std::lerp(first, last, (step + 0.2 * std::sin(2.4 * step)) / steps);
    }
    constexpr double grid = 3 << 16; // Takes out the rounding, in which a piece and its half would differ.
    const double even = std::round(grid * std::lerp(first, last, double(step) / steps)) / grid;
    return even + 0.008 * std::sin(8 * std::numbers::pi * (even - std::floor(even)));
}

class Fitter {
public:
    explicit Fitter(const Signal& signal)
        : m_signal(signal)
    {
    }

    std::optional<Sampler> onOwnKeys()
    {
        const std::vector<double>& keys = m_signal.timing.keys;
        std::vector<Interpolation> ways{Interpolation::Step, Interpolation::Linear, Interpolation::Hermite};
        std::vector<Slopes> slopes;
        std::vector<SignalSample> knots{{keys.front(), m_signal.at(keys.front())}};
        const auto borders = m_signal.timing.keyed ? std::vector<double>() : filledIn(m_signal.timing.marks, 1);
        for (const double frame : keys | std::views::drop(1)) {
            const auto samples =
                m_signal.timing.keyed ? samplesTo(knots.back(), frame, 6) : samplesOver(knots.back(), frame, borders);
            const double exact = std::min(m_signal.tolerance / 50, 1e-6 * magnitude(samples));
            const bool unit = !m_signal.rotation
                || std::max(std::abs(samples.front().value.norm() - 1), std::abs(samples.back().value.norm() - 1))
                    < 1e-3;
            std::erase_if(ways, [&](Interpolation way) { return !unit || !fits(samples, way, exact); });
            if (ways.empty()) {
                return {};
            }
            slopes.push_back(slopesThrough(samples));
            knots.push_back(samples.back());
        }
        return samplerOf(ways.front(), knots, slopes);
    }

    /// Pieces are halved until they fit within this share of the tolerance. The rest allows for what lies between
    /// samples.
    Sampler fitted(double share)
    {
        m_pieceTolerance = share * m_signal.tolerance;
        const std::vector<double> frames = filledIn(m_signal.timing.marks, 1);
        m_samples = {{frames.front(), m_signal.at(frames.front())}};
        normalise(m_samples);
        m_borders = {0};
        for (const double frame : frames | std::views::drop(1)) {
            resolveTo(frame);
        }
        Sampler cubic = joined(Interpolation::Hermite);
        if (!m_straight) {
            return cubic;
        }
        const Sampler linear = joined(Interpolation::Linear);
        return linear.frames.size() <= 2 * cubic.frames.size() ? linear : cubic;
    }

private:
    [[nodiscard]] std::vector<SignalSample> samplesTo(const SignalSample& first, double last, int steps,
                                                      int stride = 1) const
    {
        std::vector<SignalSample> samples{first};
        samples.reserve(steps + 1);
        for (int step = stride; step <= steps; step += stride) {
            const double frame = step == steps ? last : unevenFrame(first.frame, last, step, steps);
            Numbers value = m_signal.at(frame);
            if (m_signal.rotation && value.dot(samples.back().value) < 0) {
                value = -value;
            }
            samples.push_back({frame, std::move(value)});
        }
        return samples;
    }

    /// About three samples a frame, at times that fitted() also takes, so that the signals of one rig can share poses.
    [[nodiscard]] std::vector<SignalSample> samplesOver(const SignalSample& first, double last,
                                                        std::span<const double> borders) const
    {
        std::vector<double> ends(
            std::ranges::upper_bound(borders, first.frame + frameTolerance),
            std::ranges::lower_bound(borders, std::max(last - frameTolerance, first.frame + 2 * frameTolerance)));
        ends.push_back(last);
        std::vector<SignalSample> samples{first};
        for (const double end : ends) {
            std::vector<SignalSample> piece = samplesTo(samples.back(), end, samplesAPiece, ends.size() > 1 ? 2 : 1);
            std::move(piece.begin() + 1, piece.end(), std::back_inserter(samples));
        }
        return samples;
    }

    void normalise(std::vector<SignalSample>& samples) const
    {
        if (m_signal.rotation) {
            std::ranges::for_each(samples, [](SignalSample& sample) { sample.value.normalize(); });
        }
    }

    [[nodiscard]] double magnitude(Samples samples) const
    {
        return std::ranges::max(
            samples | std::views::transform([&](const SignalSample& at) { return sizeOf(m_signal, at.value); }));
    }

    [[nodiscard]] bool fits(Samples samples, Interpolation way, double tolerance) const
    {
        const SignalSample& first = samples.front();
        const SignalSample& last = samples.back();
        const double length = last.frame - first.frame;
        const Slopes slopes = way == Interpolation::Hermite ? slopesThrough(samples) : Slopes();
        const double slack = std::max(tolerance, floatGrain * magnitude(samples));
        Numbers value = first.value;
        return std::ranges::all_of(samples.subspan(1, samples.size() - 2), [&](const SignalSample& sample) {
            const double t = (sample.frame - first.frame) / length;
            if (way == Interpolation::Hermite) {
                const Vec3 basis = hermiteBasis(t);
                value = first.value + basis[0] * (last.value - first.value)
                    + length * (basis[1] * slopes.out + basis[2] * slopes.in);
            } else if (way == Interpolation::Linear && m_signal.rotation) {
                const Quat from = toQuat(first.value);
                value = slerp(from, alignedWith(toQuat(last.value), from), t).coeffs();
            } else if (way == Interpolation::Linear) {
                value = first.value + t * (last.value - first.value);
            }
            return gapOf(m_signal, value, sample.value) <= slack;
        });
    }

    /// Players agree on the direction of a rotation only between keys that are well under 180° apart.
    [[nodiscard]] bool turnsTooFar(Samples samples) const
    {
        return m_signal.rotation && std::ranges::any_of(samples, [&](const SignalSample& sample) {
                   return sample.value.dot(samples.front().value) < 0.49;
               });
    }

    /// Whether most of the change falls between two neighbours, and stays as sudden on a closer look: a step, or noise.
    [[nodiscard]] bool jumps(std::vector<SignalSample> samples) const
    {
        const double whole = gapOf(m_signal, samples.front().value, samples.back().value);
        for (int zoom = 0;; ++zoom) {
            const auto step = std::ranges::adjacent_find(samples, [&](const SignalSample& a, const SignalSample& b) {
                return gapOf(m_signal, a.value, b.value) > 0.7 * whole;
            });
            if (step == samples.end() || zoom == 2) {
                return step != samples.end();
            }
            samples = samplesTo(*step, std::next(step)->frame, 8);
        }
    }

    /// Samples up to this frame, halving the interval until each piece fits a cubic, is a jump or is as short as can be
    /// written.
    void resolveTo(double frame)
    {
        const double from = m_samples.back().frame;
        std::vector<SignalSample> piece = samplesTo(m_samples.back(), frame, samplesAPiece);
        normalise(piece);
        if (frame - from <= shortestPieceAt(from - m_samples.front().frame)
            || (frame - from <= jumpLength && jumps(piece))) {
            piece.erase(piece.begin() + 1, piece.end() - 1);
        } else if (turnsTooFar(piece) || !fits(piece, Interpolation::Hermite, m_pieceTolerance)) {
            resolveTo((from + frame) / 2);
            resolveTo(frame);
            return;
        }
        requireRoomForKey(m_borders.size());
        m_straight = m_straight && fits(piece, Interpolation::Linear, m_signal.tolerance / 3);
        std::move(piece.begin() + 1, piece.end(), std::back_inserter(m_samples));
        m_borders.push_back(m_samples.size() - 1);
    }

    /// Joins the pieces greedily into the longest segments that stay within the tolerance.
    [[nodiscard]] Sampler joined(Interpolation way) const
    {
        std::vector<SignalSample> knots{m_samples.front()};
        std::vector<Slopes> slopes;
        for (std::size_t from = 0; from + 1 < m_borders.size();) {
            const auto upTo = [&](std::size_t to) {
                return Samples(m_samples).subspan(m_borders[from], m_borders[to] - m_borders[from] + 1);
            };
            std::size_t good = from + 1;
            std::size_t bad = m_borders.size();
            while (bad - good > 1) {
                const std::size_t next = std::min(2 * good - from, (good + bad) / 2);
                (!turnsTooFar(upTo(next)) && fits(upTo(next), way, 0.75 * m_signal.tolerance) ? good : bad) = next;
            }
            knots.push_back(upTo(good).back());
            slopes.push_back(slopesThrough(upTo(good)));
            from = good;
        }
        return samplerOf(way, knots, slopes);
    }

    const Signal& m_signal;
    double m_pieceTolerance = 0;
    std::vector<SignalSample> m_samples;
    std::vector<std::size_t> m_borders; ///< The samples at which pieces meet.
    bool m_straight = true;             ///< Every piece is linear.
};

/// Stepped if the signal holds its value between all the frames, and otherwise linear.
Sampler onEveryFrame(const Signal& signal)
{
    Sampler sampler{Interpolation::Step, wholeFrames(signal.timing.marks.front(), signal.timing.marks.back())};
    Numbers last;
    for (Eigen::Index key = 0; const double frame : sampler.frames) {
        Numbers value = signal.at(frame);
        if (key == 0) {
            sampler.values.resize(value.size(), std::ssize(sampler.frames));
        } else if (sampler.interpolation == Interpolation::Step && value != last && signal.at(frame - 0.01) != last) {
            sampler.interpolation = Interpolation::Linear;
        }
        last = value;
        if (signal.rotation) {
            value *= (key > 0 && value.dot(sampler.values.col(key - 1)) < 0 ? -1 : 1) / value.norm();
        }
        sampler.values.col(key++) = value;
    }
    return sampler;
}

} // namespace

std::vector<double> wholeFrames(double start, double end)
{
    std::vector<double> frames;
    for (int step = 0; start + step < end - frameTolerance; ++step) {
        frames.push_back(start + step);
    }
    frames.push_back(end);
    return frames;
}

bool Sampler::holds(const Numbers& value) const
{
    const double slack = floatGrain * value.norm() + 1e-12;
    return (values.colwise() - value).isZero(slack) && in.isZero(slack) && out.isZero(slack);
}

Sampler fitSampler(const Signal& signal)
{
    if (signal.everyFrame) {
        return onEveryFrame(signal);
    }
    Fitter fitter(signal);
    std::optional<Sampler> exact = fitter.onOwnKeys();
    if (exact && (signal.splines || signal.asImported || exact->interpolation == Interpolation::Step)) {
        return *std::move(exact);
    }
    if (exact) {
        return flattened(signal, *exact, 0.85 * signal.tolerance, true);
    }
    if (signal.splines) {
        return fitter.fitted(1.0 / 3);
    }
    // Lines are fitted to a close spline, which is much quicker to evaluate than a rig or a mesh.
    Signal close = signal;
    close.tolerance *= 0.3;
    return flattened(signal, Fitter(close).fitted(0.7), 0.6 * signal.tolerance, false);
}

std::vector<double> filledIn(const std::vector<double>& marks, double spacing)
{
    std::vector<double> frames{marks.front()};
    for (const double mark : marks | std::views::drop(1)) {
        const auto first = static_cast<std::int64_t>(std::floor(frames.back() / spacing + 0.01)) + 1;
        for (std::int64_t step = first; static_cast<double>(step) + 0.01 < mark / spacing; ++step) {
            frames.push_back(static_cast<double>(step) * spacing);
        }
        frames.push_back(mark);
    }
    return frames;
}

} // namespace keyarc
