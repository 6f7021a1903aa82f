#include "core/sequence/SampledSignal.h"

namespace keyarc {

Vec4 SampledSignal::at(double frame) const
{
    if (samples.empty()) {
        return Vec4::Zero();
    }
    const auto last = std::ssize(samples) - 1;
    const double along = std::clamp((frame - start) / step, 0.0, static_cast<double>(last));
    const auto first = static_cast<std::ptrdiff_t>(along);
    const double t = along - static_cast<double>(first);
    const Vec4& from = samples[first];
    const Vec4& to = samples[std::min(first + 1, last)];
    const Vec4 leaving = first > 0 ? Vec4((to - samples[first - 1]) / 2) : Vec4(to - from);
    const Vec4 arriving = first + 2 <= last ? Vec4((samples[first + 2] - from) / 2) : Vec4(to - from);
    return from + t * t * (3 - 2 * t) * (to - from) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

SampledSignal signalOver(const TrackTiming& timing)
{
    const double start = timing.strips().front().start;
    const double steps = std::ceil((timing.strips().back().end() - start) / SampledSignal::step);
    return {start, std::vector<Vec4>(static_cast<std::size_t>(steps) + 1, Vec4::Zero())};
}

} // namespace keyarc
