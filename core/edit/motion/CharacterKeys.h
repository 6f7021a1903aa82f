#pragma once

#include "core/edit/motion/MotionKeys.h"
#include "core/humanoid/Footfalls.h"

namespace keyarc {

/// The default for reducing a capture, as a share of a leg's length.
constexpr double captureTolerance = 0.008;

/// A plan with no nodes yet. `tolerance` is in legs; a rotation may be off by about as much as moves a forearm's end
/// that far.
[[nodiscard]] KeyingPlan planFor(const Physique& physique, double tolerance, bool cyclic);

/// Adds to the plan each node of the motion that has transform keys in the clip and is not wholly placed by IK.
void planKeyedNodes(KeyingPlan& plan, const Document& document, int clip, const WorldMotion& motion);

/// The hips, and the IK controls that the hips do not carry. Moving these moves the whole character.
[[nodiscard]] std::vector<NodeId> bodyMovers(const Document& document, int clip, const Humanoid& map,
                                             const WorldMotion& motion);
/// Multiplies the tracks of the movers by `change`, sample by sample, and has the plan key them.
void moveBody(WorldMotion& motion, KeyingPlan& plan, std::span<const NodeId> movers,
              const std::function<Rigid(int sample)>& change);

struct KeyedCharacter {
    int keys = 0;
    int plants = 0;
};

/// Keys the plan's nodes, and any that do not move with their parents. Fingers are given more leeway.
int keyCharacter(Document& document, int clip, const Physique& physique, const WorldMotion& motion, KeyingPlan plan,
                 Progress& progress);

/// As keyCharacter(), after planting the feet with groundFeet(). The legs get IK, and their motion is keyed on its
/// targets, poles, roll and pivot, with a plant for each footfall. If the plan is cyclic, `motion` and the footfalls
/// are those of withNeighbouringRounds(). `liftsArms` keeps the arms above the floor once the hips have sunk.
KeyedCharacter plantAndKeyCharacter(Document& document, int clip, const Physique& physique, WorldMotion motion,
                                    const Footfalls& footfalls, KeyingPlan plan, Progress& progress,
                                    bool liftsArms = false);

/// Makes the clip a cycle whose root is the topmost node that the motion moves on, at or above the hips.
void setCycleOf(Document& document, int clip, const Physique& physique, const WorldMotion& motion);

} // namespace keyarc
