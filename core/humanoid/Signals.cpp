#include "core/humanoid/Signals.h"

#include <algorithm>

namespace keyarc {

std::vector<SampleSpan> runsOf(const std::vector<bool>& flags)
{
    std::vector<SampleSpan> runs;
    for (int index = 0; index < std::ssize(flags); ++index) {
        if (flags[index] && (index == 0 || !flags[index - 1])) {
            runs.push_back({index, index});
        } else if (flags[index]) {
            runs.back().last = index;
        }
    }
    return runs;
}

double easedStep(double from, double to, double value)
{
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

double quantile(std::vector<double> values, double share)
{
    const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

std::vector<double> envelopeOf(const std::vector<double>& samples, double radius)
{
    const int last = static_cast<int>(samples.size()) - 1;
    const int reach = std::max(static_cast<int>(std::lround(radius)), 1);
    std::vector<double> peaks(samples.size());
    for (int index = 0; index <= last; ++index) {
        peaks[index] = *std::max_element(samples.begin() + std::max(index - reach, 0),
                                         samples.begin() + std::min(index + reach, last) + 1);
    }
    // Every peak within reach is at least the sample here, and so is their mean.
    std::vector<double> result(samples.size());
    for (int away = -reach; away <= reach; ++away) {
        const double weight = (1 + std::cos(std::numbers::pi * away / (reach + 1))) / (2 * reach + 2);
        for (int index = 0; index <= last; ++index) {
            result[index] += weight * peaks[std::clamp(index + away, 0, last)];
        }
    }
    return result;
}

} // namespace keyarc
