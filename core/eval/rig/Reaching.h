#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"
#include "core/eval/rig/FootRoll.h"
#include "core/rig/Limb.h"

namespace keyarc {

[[nodiscard]] JointLimits limitsOf(const PropertyValues& values);

/// The nodes as they are posed. The first is the top of them, and each other follows its parent.
[[nodiscard]] Bones bonesOf(const Pose& pose, std::span<const NodeId> nodes);
/// From the space of bonesOf() to the world.
[[nodiscard]] Affine solveSpace(const Pose& pose, NodeId top);
/// Whether the scene is 2D and the nodes turn in its plane.
[[nodiscard]] bool isPlanar(const Pose& pose, std::span<const NodeId> nodes);

/// Where a target must stand for the tip to be as it is posed.
[[nodiscard]] Stance footprintOf(const Pose& pose, const NodePose& tip);

/// What one limb of a rig must do, in world space.
struct Pull {
    LimbGoal goal;
    double blend = 1;
    double turnWeight = 1; ///< Of the goal's rotation.
};

/// Solves the rig from the pose of its members, with one pull for each limb. It places the members, but nothing below.
void solveRig(Pose& pose, const Rig& rig, std::span<const Pull> pulls);
/// solveRig() for the limbs' own targets and settings.
void reachTargets(Pose& pose, const Rig& rig);

} // namespace keyarc
