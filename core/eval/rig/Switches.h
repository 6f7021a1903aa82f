#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// Where a limb goes all the way from FK to IK, or back, within a frame.
struct Switch {
    double frame = 0; ///< As played. One at a cycle's seam is on its last frame.
    bool toIk = false;
};

[[nodiscard]] std::vector<Switch> switchesOf(const Clip& clip, NodeId tip);

/// A chainGap() that shows as a jump. A match is good to about a tenth of it.
constexpr double noticedGap = 0.01;

/// How far apart two poses put the tip and the `bones` joints above it, as a share of that chain's length.
[[nodiscard]] double chainGap(const Pose& a, const Pose& b, NodeId tip, int bones);

} // namespace keyarc
