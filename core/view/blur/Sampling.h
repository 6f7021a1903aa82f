#pragma once

#include "core/base/Progress.h"
#include "core/view/blur/Exposure.h"

namespace keyarc {

/// The longest streak, in pixels, that anything in the picture leaves while the shutter is open.
[[nodiscard]] double longestStreak(const Exposure& exposure, Progress& progress);

/// How many shutter samples make a streak of this length, in pixels, smooth.
[[nodiscard]] int samplesFor(double streak);

/// One shutter sample. A frame is the weighted sum of its samples' pictures.
struct Sample {
    double share = 0.5;         ///< 0 as the shutter opens, 1 as it closes.
    Vec2 jitter = Vec2::Zero(); ///< Pixels.
    double weight = 1;
    Vec2 lens = Vec2::Zero(); ///< In the unit disc.
};

/// The samples of one frame. Each of `times` shutter times, the middles of equal slices, gets the same total weight. So
/// does each of `antialiasing` subpixel positions (a power of two), whatever `times` is, so still edges do not flicker
/// when that count changes from frame to frame. Any prefix of the list is spread over the shutter. With `lensPoints`
/// above 1, also a power of two, at least that many lens positions get equal weights too.
[[nodiscard]] std::vector<Sample> samplesOf(int times, int antialiasing, int lensPoints = 1);

} // namespace keyarc
