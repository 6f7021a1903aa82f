#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

struct GhostTime {
    double frame = 0;
    int place = 0;       ///< -1 for the nearest before the present, 1 for the nearest after, and so on.
    double strength = 1; ///< The nearest and the pinned have 1.
    bool inShutter = false;
};

/// When the scene's settings and the clip's pins put ghosts around `now`, the nearest first. `keyed` are the nodes,
/// ascending, whose keys count; if they have none, all keys do.
[[nodiscard]] std::vector<GhostTime> ghostTimes(const Clip& clip, const Pose& now, std::span<const NodeId> keyed);

} // namespace keyarc
