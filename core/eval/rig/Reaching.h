#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"
#include "core/eval/rig/FootRoll.h"
#include "core/rig/Limb.h"

namespace keyarc {

[[nodiscard]] JointLimits limitsOf(const PropertyValues& values);

/// Converts posed nodes to solver bones. The first node must be the topmost, and each other must come after its parent.
[[nodiscard]] Bones bonesOf(const Pose& pose, std::span<const NodeId> nodes);
/// From the space of bonesOf() to the world.
[[nodiscard]] Affine solveSpace(const Pose& pose, NodeId top);
/// Whether the scene is 2D and the nodes turn in its plane.
[[nodiscard]] bool isPlanar(const Pose& pose, std::span<const NodeId> nodes);

/// The world position and rotation that an IK target needs in order to give the tip its current pose.
[[nodiscard]] Stance footprintOf(const Pose& pose, const NodePose& tip);

/// The goal of one limb of a rig, in world space.
struct Pull {
    LimbGoal goal;
    double blend = 1;
    double turnWeight = 1; ///< The weight of the goal's rotation.
};

/// Solves the rig from the current pose of its members, with one Pull for each limb. It updates the members' world
/// matrices, but not those of their descendants.
void solveRig(Pose& pose, const Rig& rig, std::span<const Pull> pulls);
/// solveRig() for the limbs' own targets and settings.
void reachTargets(Pose& pose, const Rig& rig);

} // namespace keyarc
