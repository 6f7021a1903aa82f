#pragma once

#include "core/base/Progress.h"
#include "core/view/blur/Exposure.h"

namespace keyarc {

/// The longest streak, in pixels, that anything in the picture leaves while the shutter is open.
[[nodiscard]] double longestStreak(const Exposure& exposure, Progress& progress);

/// Times enough for a streak of this length to be smooth.
[[nodiscard]] int samplesFor(double streak);

/// One of the pictures whose weighted sum is a frame.
struct Sample {
    double share = 0.5;         ///< Of the shutter.
    Vec2 jitter = Vec2::Zero(); ///< Pixels.
    double weight = 1;
    Vec2 lens = Vec2::Zero(); ///< In the unit disc.
};

/// Each of so many times, the middles of equal slices of the shutter, gets the same weight in all. So does each of
/// `antialiasing` places in the pixel, a power of two, and so what stands still is the same whatever the count of
/// times. Any run from the start is spread over the shutter. With `lensPoints` above 1, also a power of two,
/// at least so many points of the lens get the same weight too.
[[nodiscard]] std::vector<Sample> samplesOf(int times, int antialiasing, int lensPoints = 1);

} // namespace keyarc
