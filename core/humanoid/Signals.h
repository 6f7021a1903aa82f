#pragma once

#include "core/geometry/Types.h"

#include <span>
#include <vector>

/// Filters for evenly spaced samples. Lengths are in samples.
namespace keyarc {

/// The samples from `first` to `last`, both included.
struct SampleSpan {
    int first = 0;
    int last = 0;

    bool operator==(const SampleSpan&) const = default;
};

/// The runs of true values.
[[nodiscard]] std::vector<SampleSpan> runsOf(const std::vector<bool>& flags);

/// 0 up to `from`, and 1 from `to` on, with no corner. `from` may be the larger.
[[nodiscard]] double easedStep(double from, double to, double value);

/// The value that this share of them lie below. There must be some.
[[nodiscard]] double quantile(std::vector<double> values, double share);

/// A smooth curve that is nowhere below the samples, and returns to them within twice `radius`.
[[nodiscard]] std::vector<double> envelopeOf(const std::vector<double>& samples, double radius);

/// A Gaussian blur. The samples are reflected through each end, so the ends and any straight line are unchanged.
template <class Sample>
std::vector<Sample> blurred(const std::vector<Sample>& samples, double deviation)
{
    const int last = static_cast<int>(samples.size()) - 1;
    const int radius = std::min(static_cast<int>(3 * deviation), last);
    std::vector<double> weights;
    double total = 1;
    for (int away = 1; away <= radius; ++away) {
        total += 2 * weights.emplace_back(std::exp(-0.5 * std::pow(away / deviation, 2)));
    }
    const auto at = [&](int index) -> Sample {
        const int end = std::clamp(index, 0, last);
        return index == end ? samples[index] : Sample(2 * samples[end] - samples[2 * end - index]);
    };
    std::vector<Sample> result = samples;
    for (int index = 0; index <= last; ++index) {
        for (int away = 1; away <= radius; ++away) {
            result[index] += weights[away - 1] * (at(index - away) + at(index + away));
        }
        result[index] /= total;
    }
    return result;
}

/// Rewrites the samples outside the spans, which ascend, so that each span's end value and slope fade to zero over
/// `fade`. Across a shorter gap they lead to the next span's in one cubic.
template <class Sample>
void bridgeGaps(std::vector<Sample>& samples, std::span<const SampleSpan> spans, double fade, const Sample& zero)
{
    const int count = static_cast<int>(samples.size());
    for (std::size_t gap = 0; gap <= spans.size(); ++gap) {
        const SampleSpan* before = gap > 0 ? &spans[gap - 1] : nullptr;
        const SampleSpan* after = gap < spans.size() ? &spans[gap] : nullptr;
        const double length = before && after ? std::min<double>(fade, after->first - before->last) : fade;
        const auto tail = [&](int end, int inner, int away) -> Sample {
            const double t = std::min(away / length, 1.0);
            return (1 - t) * (1 - t) * ((1 + 2 * t) * samples[end] + away * (1 - t) * (samples[end] - samples[inner]));
        };
        for (int index = before ? before->last + 1 : 0; index < (after ? after->first : count); ++index) {
            samples[index] = zero;
            if (before) {
                samples[index] += tail(before->last, std::max(before->last - 1, before->first), index - before->last);
            }
            if (after) {
                samples[index] += tail(after->first, std::min(after->first + 1, after->last), after->first - index);
            }
        }
    }
}

} // namespace keyarc
