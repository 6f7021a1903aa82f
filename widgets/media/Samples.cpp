#include "widgets/media/Samples.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace keyarc {

void Samples::findPeaks()
{
    const std::span all = levels();
    constexpr auto perSecond = std::size_t{sampleRate} * soundChannels;
    peaks.assign((all.size() * 1000 + perSecond - 1) / perSecond, 0);
    for (std::size_t index = 0; index < all.size(); ++index) {
        float& peak = peaks[index * 1000 / perSecond];
        peak = std::max(peak, std::abs(static_cast<float>(all[index])) / 32768);
    }
}

float Samples::peakBetween(double from, double to) const
{
    const auto at = [&](double milliseconds) {
        return peaks.begin() + static_cast<std::ptrdiff_t>(std::clamp<double>(milliseconds, 0, peaks.size()));
    };
    const auto first = at(std::floor(1000 * from));
    const auto last = at(std::ceil(1000 * to));
    return first < last ? *std::max_element(first, last) : 0;
}

} // namespace keyarc
