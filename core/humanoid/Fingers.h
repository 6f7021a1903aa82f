#pragma once

#include "core/humanoid/JointTree.h"
#include "core/scene/HumanBone.h"

namespace keyarc {

/// Up to three joints for each finger of a hand, from the thumb. Palm joints and fingertips are left out.
[[nodiscard]] std::array<std::vector<int>, fingerCount> fingersOf(const JointTree& tree, int elbow, int hand);

} // namespace keyarc
