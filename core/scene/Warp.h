#pragma once

#include <functional>
#include <vector>

namespace keyarc {

/// Maps between the frames of keys and the frames at which they play, under a clip's time warp or on a node that is
/// retimed along its own route.
struct Warp {
    std::vector<double> own; ///< The frames of the keys. Ascending, and never empty.
    /// The frame at which each key plays. Ascending, even for keys that the node never reaches.
    std::vector<double> shown;
    /// The frame of the curves that plays at a frame of the clip.
    std::function<double(double)> ownAt;

    [[nodiscard]] double shownAt(double ownFrame) const;
    /// The key frame that an edit at `frame` changes: that of a key that plays within half a frame, or else ownAt().
    [[nodiscard]] double keyedAt(double frame) const;
};

} // namespace keyarc
