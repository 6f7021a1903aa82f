#pragma once

#include "core/base/Progress.h"
#include "core/view/blur/Exposure.h"

namespace keyarc {

/// The largest blur error that is not noticeable, in pixels.
constexpr double unseenError = 0.5;

/// One point's path across the picture while the shutter is open, in pixels at equal steps of time.
struct Streak {
    std::vector<Vec2> truth;
    std::vector<Vec2> blurred;
    int worst = 0; ///< The step at which the two are farthest apart.
    double error = 0;
};

struct BlurError {
    double pixels = 0;           ///< The worst of any point, at any time.
    std::vector<Streak> streaks; ///< The worst point's, and then those of a few well-separated points.
};

/// How far a blur method puts the shot's wanted nodes from their true screen positions. It measures their vertices, or
/// the origins of nodes that have none. Points outside the picture do not count.
[[nodiscard]] BlurError errorOf(const Shot& shot, const Blur& blur, Progress& progress);

/// The fewest segments with which the method stays under unseenError; empty if the most allowed are too few.
[[nodiscard]] std::optional<int> segmentsNeeded(const Shot& shot, Blur blur, Progress& progress);

} // namespace keyarc
