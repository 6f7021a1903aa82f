#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// Whether one node has the same values and the same place in two poses.
[[nodiscard]] bool isUnchanged(const NodePose& before, const NodePose& after);
/// True only if surfaceOf() is sure to give the node at this index the same surface in both poses.
[[nodiscard]] bool hasSameSurface(const Pose& before, const Pose& after, std::size_t index);

} // namespace keyarc
