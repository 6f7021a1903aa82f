#pragma once

#include "core/rig/Limb.h"

#include <span>

namespace keyarc {

/// The goal for one tip of a tree of bones.
struct TipGoal {
    int tip = 0;
    int chain = 2;    ///< How many bones above the tip may turn.
    double blend = 1; ///< 0 is the given pose.
    LimbGoal limb;    ///< In the space of the tree's first bone.
};

/// Brings each tip to its goal; the tips may share bones. Stretch is applied to the offsets. Returns each goal's seed,
/// which is 0 unless its solve had to restart.
std::vector<int> solveTree(Bones& bones, std::span<const TipGoal> goals, bool planar);

} // namespace keyarc
