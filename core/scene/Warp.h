#pragma once

#include <functional>
#include <vector>

namespace keyarc {

/// On a node that is retimed along its own route, between the frames of its position keys and those where they play.
struct Warp {
    std::vector<double> own;   ///< Ascending, and never empty.
    std::vector<double> shown; ///< One for each, and ascending even where the node never gets there.
    /// The frame of the position curves that plays at a frame of the clip.
    std::function<double(double)> ownAt;

    [[nodiscard]] double shownAt(double ownFrame) const;
    /// What an edit at this frame changes: a key that plays within half a frame, or else ownAt().
    [[nodiscard]] double keyedAt(double frame) const;
};

} // namespace keyarc
