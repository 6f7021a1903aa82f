#pragma once

#include "core/eval/Links.h"

namespace keyarc {

/// A sudden change in how fast a knee or an elbow bends, as when a limb pops straight.
struct Jolt {
    double degrees = 0; ///< The change in the speed of bending, in degrees a frame, between consecutive frames.
    double frame = 0;
};

/// Searches at most the first 2,000 frames of the clip.
[[nodiscard]] Jolt sharpestJolt(const Document& document, int clip, const Limb& limb);

} // namespace keyarc
