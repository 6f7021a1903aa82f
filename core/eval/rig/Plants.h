#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// The number of whole cycles by which to shift the plant to bring it nearest `frame`; 0 if the clip is not cyclic.
[[nodiscard]] double roundsTo(const Clip& clip, const Plant& plant, double frame);

/// Moves an IK target that is already placed toward the plants of `tip`. `rootMotion` is per cycle, in world space.
void plantTarget(const Pose& pose, NodePose& target, const Clip& clip, NodeId tip, const Vec3& rootMotion);

/// Blends an IK setting, 0 to 1, toward 1 by the plant weight `planted`.
[[nodiscard]] constexpr double raisedByPlant(double setting, double planted)
{
    return planted >= 1 ? 1 : setting + (1 - setting) * planted;
}

} // namespace keyarc
