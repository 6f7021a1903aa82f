#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// A point at which a limb's IK blend goes all the way from FK to IK, or back, within a frame.
struct Switch {
    double frame = 0; ///< On the played curve. A switch where a cycle wraps is on the cycle's last frame.
    bool toIk = false;
};

[[nodiscard]] std::vector<Switch> switchesOf(const Clip& clip, NodeId tip);

/// The chainGap() above which a switch shows as a jump. IK/FK matching is accurate to about a tenth of this.
constexpr double noticedGap = 0.01;

/// The largest distance between two poses of any joint in the chain of `bones` bones that ends at `tip`, as a fraction
/// of that chain's length.
[[nodiscard]] double chainGap(const Pose& a, const Pose& b, NodeId tip, int bones);

} // namespace keyarc
