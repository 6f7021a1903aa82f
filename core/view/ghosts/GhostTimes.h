#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

struct GhostTime {
    double frame = 0;
    int place = 0;       ///< -1 for the nearest before the present, 1 for the nearest after, and so on.
    double strength = 1; ///< 1 for the nearest and for custom ghosts.
    bool inShutter = false;
};

/// The times of the ghosts around `now`, from the scene's settings and the clip's custom ghosts, the nearest first. For
/// ghosts on keys, `keyed` lists, ascending, the nodes whose keys count; if they have none, all keys do.
[[nodiscard]] std::vector<GhostTime> ghostTimes(const Clip& clip, const Pose& now, std::span<const NodeId> keyed);

} // namespace keyarc
