#pragma once

#include "core/sequence/TrackTiming.h"

namespace keyarc {

/// Numbers at evenly spaced frames, joined by a Catmull-Rom spline. It holds its ends.
struct SampledSignal {
    static constexpr double step = 0.5; ///< Frames.
    double start = 0;
    std::vector<Vec4> samples;

    [[nodiscard]] double frame(int sample) const { return start + step * sample; }
    /// Zero if there are no samples.
    [[nodiscard]] Vec4 at(double frame) const;
};

/// Zeros, over all the strips of the track.
[[nodiscard]] SampledSignal signalOver(const TrackTiming& timing);

} // namespace keyarc
