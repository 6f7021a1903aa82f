#pragma once

#include "core/eval/surface/Surface.h"

namespace keyarc {

/// A fading copy of the fast parts of a mesh, as it was a moment ago.
struct Multiple {
    Surface surface;
    double opacity = 1;
};

/// The nearest in time comes first. Empty unless the node has multiples, and a part of it is fast enough.
[[nodiscard]] std::vector<Multiple> multiplesOf(const Pose& pose, const NodePose& node);

} // namespace keyarc
