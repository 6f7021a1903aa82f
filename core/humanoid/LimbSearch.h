#pragma once

#include "core/humanoid/JointTree.h"

namespace keyarc {

enum class LimbKind { Arm, Leg };

/// Two limbs that could be a character's arms, or its legs. Which is the left one is not known yet.
struct LimbPair {
    std::array<std::array<int, 3>, 2> joints; ///< Each from the top, as indices in the JointTree.
    int hub = -1;                             ///< Where the two meet.
    double score = 0;                         ///< Higher is likelier. It grows with their length.
};

/// The likeliest few pairs that meet at each node. It goes by names, the hierarchy and the lengths of bones.
[[nodiscard]] std::vector<LimbPair> limbPairs(const JointTree& tree, LimbKind kind);

} // namespace keyarc
