#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// The outline of the node's control shape, as straight lines in the world.
[[nodiscard]] std::vector<std::array<Vec3, 2>> controlLinesOf(const NodePose& node);

} // namespace keyarc
