#pragma once

#include "core/rig/Bones.h"
#include "core/rig/TwoBone.h"

namespace keyarc {

/// What a chain must do, in the space of its first bone.
struct LimbGoal {
    Bearing bearing;
    /// Of the tip. Only a tip with limits, on more than two bones, asks the chain for help with it.
    std::optional<Quat> rotation;
    /// Where a straight chain's middle should go, in the first joint's own axes. Zero leaves it to the pose.
    Vec3 bend = Vec3::Zero();
    double soft = 0;    ///< The share of the full reach over which the chain eases into straightness.
    double stretch = 0; ///< How much of any shortfall the bones make up by growing.
    double held = 0;    ///< Likewise, but only of the shortfall that softness causes.
};

struct LimbResult {
    int seed = 0;       ///< As in Descent.
    double stretch = 1; ///< The factor on every bone's length.
};

/// How far a chain of this full reach goes toward a goal at `distance`: all the way until the last `soft` share, and
/// then ever nearer the full reach, with no jump in speed.
[[nodiscard]] double softened(double distance, double reach, double soft);

/// The axis about which solveLimb() bends the chain. The bend lies toward hinge × tip.
[[nodiscard]] Vec3 hingeOf(const Bones& chain, const LimbGoal& goal, bool planar);

/// Turns the chain, but not its tip, and does not apply the stretch.
LimbResult solveLimb(Bones& chain, const LimbGoal& goal, bool planar);

/// How many restarts a long chain with limits is allowed.
constexpr int mostRestarts = 80;

} // namespace keyarc
