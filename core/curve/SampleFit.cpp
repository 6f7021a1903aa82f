#include "core/curve/SampleFit.h"

#include <algorithm>

namespace keyarc {
namespace {

/// The weights of the values and slopes at a segment's two ends, `at` samples into its `length`.
Vec4 hermiteWeights(double at, int length)
{
    const double t = at / length;
    const double s = 1 - t;
    return {s * s * (1 + 2 * t), s * s * at, t * t * (1 + 2 * s), -t * s * at};
}

class SampleFitter {
public:
    SampleFitter(std::span<const Value> samples, std::span<const SampleKnot> pins, const SampleError& error,
                 const SampleRoughness& roughness)
        : m_samples(samples)
        , m_error(error)
        , m_roughness(roughness)
        , m_last(static_cast<int>(samples.size()) - 1)
        , m_fit{{pins.begin(), pins.end()}, {samples.begin(), samples.end()}}
        , m_errors(samples.size())
    {
        for (int sample = 0; sample < m_last; ++sample) {
            m_middles.emplace_back((samples[sample] + samples[sample + 1]) / 2
                                   + (slopeAt(sample) - slopeAt(sample + 1)) / 8);
        }
        if (pins.empty() || pins.front().sample > 0) {
            m_fit.knots.insert(m_fit.knots.begin(), {0});
        }
        if (m_fit.knots.back().sample < m_last) {
            m_fit.knots.push_back({m_last});
        }
    }

    SampleFit run()
    {
        constexpr int prunings = 4;
        refine();
        for (int pass = 0; pass < prunings; ++pass) {
            prune(pass);
        }
        return std::move(m_fit);
    }

private:
    [[nodiscard]] Value slopeAt(int sample) const
    {
        const int before = std::max(sample - 1, 0);
        const int after = std::min(sample + 1, m_last);
        return (m_samples[after] - m_samples[before]) / std::max(after - before, 1);
    }

    /// The normal equations are block tridiagonal, with a value and a slope in each block.
    void solve()
    {
        constexpr double firm = 1e10;
        constexpr double faint = 0.03; // Holds the slopes of close knots to those of the samples.
        using Block = Eigen::Matrix2d;
        using Rows = Eigen::Matrix<double, 2, 4>;
        std::vector<SampleKnot>& knots = m_fit.knots;
        const std::size_t count = knots.size();
        std::vector<Block> diagonal(count, Block::Zero());
        std::vector<Block> upper(count, Block::Zero());
        std::vector<Rows> sums(count, Rows::Zero());
        for (std::size_t index = 0; index < count; ++index) {
            const SampleKnot& knot = knots[index];
            const Vec2 weights(knot.pinned || index == 0 || index + 1 == count ? firm : 1, knot.pinned ? firm : faint);
            diagonal[index] += weights.asDiagonal();
            sums[index].row(0) += weights[0] * (knot.pinned ? knot.value : m_samples[knot.sample]);
            sums[index].row(1) += weights[1] * (knot.pinned ? knot.slope : slopeAt(knot.sample));
            const int length = index + 1 < count ? knots[index + 1].sample - knot.sample : 0;
            // It is also fitted half-way between samples, or close knots could swing about there unseen.
            for (int half = 1; half < 2 * length; ++half) {
                const Vec4 basis = hermiteWeights(half / 2.0, length);
                const Value& wanted =
                    half % 2 == 0 ? m_samples[knot.sample + half / 2] : m_middles[knot.sample + half / 2];
                diagonal[index] += basis.head<2>() * basis.head<2>().transpose();
                upper[index] += basis.head<2>() * basis.tail<2>().transpose();
                diagonal[index + 1] += basis.tail<2>() * basis.tail<2>().transpose();
                sums[index] += basis.head<2>() * wanted.transpose();
                sums[index + 1] += basis.tail<2>() * wanted.transpose();
            }
        }
        for (std::size_t index = 1; index < count; ++index) {
            const Block factor = upper[index - 1].transpose() * diagonal[index - 1].inverse();
            diagonal[index] -= factor * upper[index - 1];
            sums[index] -= factor * sums[index - 1];
        }
        Rows next = Rows::Zero();
        for (std::size_t index = count; index-- > 0;) {
            next = diagonal[index].inverse() * (sums[index] - upper[index] * next);
            if (SampleKnot& knot = knots[index]; !knot.pinned) {
                knot.value = index == 0 || index + 1 == count ? m_samples[knot.sample] : Value(next.row(0));
                knot.slope = next.row(1);
            }
        }
    }

    void measure()
    {
        solve();
        const auto record = [&](int sample, const Value& value) {
            m_errors[sample] = m_error(sample, m_fit.values[sample] = value);
        };
        for (std::size_t index = 0; index + 1 < m_fit.knots.size(); ++index) {
            const SampleKnot& from = m_fit.knots[index];
            const SampleKnot& to = m_fit.knots[index + 1];
            for (int at = 0; at < to.sample - from.sample; ++at) {
                const Vec4 basis = hermiteWeights(at, to.sample - from.sample);
                record(from.sample + at,
                       basis[0] * from.value + basis[1] * from.slope + basis[2] * to.value + basis[3] * to.slope);
            }
        }
        record(m_last, m_fit.knots.back().value);
        for (int sample = 1; sample < m_last && m_roughness; ++sample) {
            m_errors[sample] = std::max(m_errors[sample], m_roughness(sample));
        }
    }

    /// The sample from `first` to `last` that has the largest error.
    [[nodiscard]] int worstIn(int first, int last) const
    {
        return static_cast<int>(std::max_element(m_errors.begin() + first, m_errors.begin() + last + 1)
                                - m_errors.begin());
    }

    /// Splits segments until every error is allowed, or no segment that has one can be split.
    void refine()
    {
        for (bool split = true; split;) {
            measure();
            std::vector<SampleKnot> knots{m_fit.knots.front()};
            for (const SampleKnot& to : m_fit.knots | std::views::drop(1)) {
                const int from = knots.back().sample;
                const int margin = std::max((to.sample - from) / 3, 1);
                if (const int worst = worstIn(from, to.sample); m_errors[worst] > 1 && to.sample - from > 1) {
                    knots.push_back({std::clamp(worst, from + margin, to.sample - margin)});
                }
                knots.push_back(to);
            }
            split = knots.size() > m_fit.knots.size();
            m_fit.knots = std::move(knots);
        }
    }

    /// Tries the spline without every other knot, and puts back those that are missed.
    void prune(int pass)
    {
        const SampleFit before = m_fit;

        const auto isTried = [&](std::size_t index) {
            return (index + pass) % 2 == 0 && index > 0 && index + 1 < before.knots.size()
                && !before.knots[index].pinned;
        };
        const auto keep = [&](const auto& stays) {
            m_fit.knots.clear();
            for (std::size_t index = 0; index < before.knots.size(); ++index) {
                if (!isTried(index) || stays(index)) {
                    m_fit.knots.push_back(before.knots[index]);
                }
            }
        };
        keep([](std::size_t) { return false; });
        measure();
        keep([&](std::size_t index) {
            return m_errors[worstIn(before.knots[index - 1].sample, before.knots[index + 1].sample)] > 1;
        });
        refine();
        if (m_fit.knots.size() > before.knots.size()) {
            m_fit = before;
        }
    }

    std::span<const Value> m_samples;
    const SampleError& m_error;
    const SampleRoughness& m_roughness;
    int m_last;
    std::vector<Value> m_middles; ///< Half-way from each sample to the next, on a Catmull-Rom spline.
    SampleFit m_fit;
    std::vector<double> m_errors;
};

} // namespace

SampleFit fitSamples(std::span<const Value> samples, std::span<const SampleKnot> pins, const SampleError& error,
                     const SampleRoughness& roughness)
{
    return SampleFitter(samples, pins, error, roughness).run();
}

} // namespace keyarc
