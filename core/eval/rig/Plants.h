#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// How many times round a cycle the plant must be taken to come nearest this frame; 0 in any other clip.
[[nodiscard]] double roundsTo(const Clip& clip, const Plant& plant, double frame);

/// Draws a placed IK target to where the tip's plants hold it. `travel` is the cycle's stride, in world space.
void plantTarget(const Pose& pose, NodePose& target, const Clip& clip, NodeId tip, const Vec3& rootMotion);

/// An IK setting from 0 to 1, raised to 1 as far as the limb is planted.
[[nodiscard]] constexpr double raisedByPlant(double setting, double planted)
{
    return planted >= 1 ? 1 : setting + (1 - setting) * planted;
}

} // namespace keyarc
