#include "core/bake/Sampler.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/geometry/Rotation.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr double floatGrain = 2.4e-7; // Twice the relative spacing of floats.
// In frames.
constexpr double jumpLength = 1.0 / 512;
constexpr double shortestPiece = 1.0 / 4096; // Readers take keys that are much closer for a jump.

struct Sample {
    double frame = 0;
    Numbers value;
};

using Samples = std::span<const Sample>;

/// Of a Hermite segment, per frame.
struct Slopes {
    Numbers out;
    Numbers in;
};

/// The weights of the far value, and of the two slopes times the segment's length.
Vec3 hermiteBasis(double t)
{
    return {t * t * (3 - 2 * t), t * (1 - t) * (1 - t), t * t * (t - 1)};
}

/// By least squares, which is exact for a cubic. With nothing between the ends, those of the chord.
Slopes slopesThrough(Samples samples)
{
    const Sample& first = samples.front();
    const double length = samples.back().frame - first.frame;
    const Numbers chord = samples.back().value - first.value;
    if (samples.size() < 4) {
        return {chord / length, chord / length};
    }
    Eigen::Matrix2d normal = Eigen::Matrix2d::Zero();
    Eigen::MatrixX2d sums = Eigen::MatrixX2d::Zero(chord.size(), 2);
    for (const Sample& sample : samples) {
        const Vec3 basis = hermiteBasis((sample.frame - first.frame) / length);
        normal += basis.tail<2>() * basis.tail<2>().transpose();
        for (const int end : {0, 1}) {
            sums.col(end) += (sample.value - first.value - basis[0] * chord) * basis[1 + end];
        }
    }
    const Eigen::MatrixX2d slopes = sums * normal.inverse() / length;
    return {slopes.col(0), slopes.col(1)};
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
        std::vector<Sample> knots{{keys.front(), m_signal.at(keys.front())}};
        for (const double frame : keys | std::views::drop(1)) {
            const double length = frame - knots.back().frame;
            const auto samples = samplesTo(knots.back(), frame, 6 + (m_signal.timing.keyed ? 0 : int(4 * length)));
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

    Sampler fitted()
    {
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
    /// They are unevenly spaced, so that no steady spin looks still.
    [[nodiscard]] std::vector<Sample> samplesTo(const Sample& first, double last, int steps) const
    {
        std::vector<Sample> samples{first};
        samples.reserve(steps + 1);
        for (int step = 1; step <= steps; ++step) {
            const double frame =
                step == steps ? last : std::lerp(first.frame, last, (step + 0.2 * std::sin(2.4 * step)) / steps);
            Numbers value = m_signal.at(frame);
            if (m_signal.rotation && value.dot(samples.back().value) < 0) {
                value = -value;
            }
            samples.push_back({frame, std::move(value)});
        }
        return samples;
    }

    void normalise(std::vector<Sample>& samples) const
    {
        if (m_signal.rotation) {
            std::ranges::for_each(samples, [](Sample& sample) { sample.value.normalize(); });
        }
    }

    template <class Change>
    [[nodiscard]] double sizeOf(const Change& change) const
    {
        return m_signal.leverage.size() > 0 ? change.cwiseAbs().dot(m_signal.leverage) : change.norm();
    }

    [[nodiscard]] double magnitude(Samples samples) const
    {
        return std::ranges::max(samples | std::views::transform([&](const Sample& at) { return sizeOf(at.value); }));
    }

    [[nodiscard]] double gap(const Numbers& a, const Numbers& b) const
    {
        if (!m_signal.rotation) {
            return sizeOf(a - b);
        }
        const Vec4 first = Vec4(a).normalized();
        const Vec4 second = Vec4(b).normalized();
        return 2 * std::min((first - second).norm(), (first + second).norm());
    }

    [[nodiscard]] bool fits(Samples samples, Interpolation way, double tolerance) const
    {
        const Sample& first = samples.front();
        const Sample& last = samples.back();
        const double length = last.frame - first.frame;
        const Slopes slopes = way == Interpolation::Hermite ? slopesThrough(samples) : Slopes();
        const double slack = std::max(tolerance, floatGrain * magnitude(samples));
        Numbers value = first.value;
        return std::ranges::all_of(samples.subspan(1, samples.size() - 2), [&](const Sample& sample) {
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
            return gap(value, sample.value) <= slack;
        });
    }

    /// Players agree on the way round only between keys that are well under half a turn apart.
    [[nodiscard]] bool turnsTooFar(Samples samples) const
    {
        return m_signal.rotation && std::ranges::any_of(samples, [&](const Sample& sample) {
                   return sample.value.dot(samples.front().value) < 0.49;
               });
    }

    /// Whether most of the change falls between two neighbours, as at a step, or in noise.
    [[nodiscard]] bool jumps(Samples samples) const
    {
        const double whole = gap(samples.front().value, samples.back().value);
        return std::ranges::adjacent_find(
                   samples, [&](const Sample& a, const Sample& b) { return gap(a.value, b.value) > 0.7 * whole; })
            != samples.end();
    }

    /// Adds pieces up to this frame, each so short that its samples tell all that happens in it.
    void resolveTo(double frame)
    {
        const double from = m_samples.back().frame;
        std::vector<Sample> piece = samplesTo(m_samples.back(), frame, 8);
        normalise(piece);
        if (frame - from <= std::max(shortestPiece, 4 * floatGrain * (from - m_samples.front().frame))
            || (frame - from <= jumpLength && jumps(piece))) {
            piece.erase(piece.begin() + 1, piece.end() - 1);
        } else if (turnsTooFar(piece) || !fits(piece, Interpolation::Hermite, m_signal.tolerance / 3)) {
            resolveTo((from + frame) / 2);
            resolveTo(frame);
            return;
        }
        if (std::ssize(m_borders) == limits::keysPerChannel) {
            throw Error(QString("it would take more than %1 keys in one channel").arg(limits::keysPerChannel));
        }
        m_straight = m_straight && fits(piece, Interpolation::Linear, m_signal.tolerance / 3);
        std::move(piece.begin() + 1, piece.end(), std::back_inserter(m_samples));
        m_borders.push_back(m_samples.size() - 1);
    }

    /// Gives each segment as many pieces as it can take.
    [[nodiscard]] Sampler joined(Interpolation way) const
    {
        std::vector<Sample> knots{m_samples.front()};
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

    static Sampler samplerOf(Interpolation way, const std::vector<Sample>& knots, const std::vector<Slopes>& slopes)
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

    const Signal& m_signal;
    std::vector<Sample> m_samples;
    std::vector<std::size_t> m_borders; ///< The samples at which pieces meet.
    bool m_straight = true;             ///< Every piece is linear.
};

} // namespace

bool Sampler::holds(const Numbers& value) const
{
    const double slack = floatGrain * value.norm() + 1e-12;
    return (values.colwise() - value).isZero(slack) && in.isZero(slack) && out.isZero(slack);
}

Sampler fitSampler(const Signal& signal)
{
    Fitter fitter(signal);
    std::optional<Sampler> exact = fitter.onOwnKeys();
    return exact ? *std::move(exact) : fitter.fitted();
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
