#pragma once

#include "core/rig/Bones.h"
#include "core/rig/TwoBone.h"

namespace keyarc {

/// The goal of a chain, in the space of its first bone.
struct LimbGoal {
    Bearing bearing;
    /// The tip's rotation. The chain helps to reach it only if the tip has limits and there are more than two bones.
    std::optional<Quat> rotation;
    /// The direction in which a straight chain's middle bends, in the first joint's axes. If zero, the pose decides.
    Vec3 bend = Vec3::Zero();
    double soft = 0;    ///< The share of the full reach over which the chain eases into straightness.
    double stretch = 0; ///< How much of any shortfall the bones make up by growing.
    double held = 0;    ///< As `stretch`, but only for the shortfall that `soft` causes.
};

struct LimbResult {
    int seed = 0;       ///< As in Descent.
    double stretch = 1; ///< The factor on every bone's length.
};

/// Soft IK: how far a chain of this full reach extends toward a goal at `distance`. It goes all the way until the last
/// `soft` fraction of the reach, and then approaches the full reach asymptotically, with no jump in speed.
[[nodiscard]] double softened(double distance, double reach, double soft);

/// The axis about which solveLimb() bends the chain. The bend lies toward hinge × tip.
[[nodiscard]] Vec3 hingeOf(const Bones& chain, const LimbGoal& goal, bool planar);

/// Rotates the chain's joints, but not its tip, and does not apply the stretch.
///
/// A chain without limits is bent to the goal's distance and then swung onto the goal, which cannot pop. On more than
/// two bones and without a pole, damped least squares then shares the swing among the joints. Chains with limits are
/// solved by descend().
LimbResult solveLimb(Bones& chain, const LimbGoal& goal, bool planar);

/// How many restarts a long chain with limits is allowed.
constexpr int mostRestarts = 80;

} // namespace keyarc
