#pragma once

#include "core/humanoid/Humanoid.h"
#include "core/humanoid/LimbSearch.h"

namespace keyarc {

/// Two arms and two legs, and the node from which both pairs hang.
struct BodyGuess {
    int hips = -1;
    LimbPair legs;
    LimbPair arms;
};

/// Tells left from right, and finds the spine, the head, the toes and the fingers that go with these limbs.
[[nodiscard]] Humanoid anatomyOf(const JointTree& tree, BodyGuess body);

} // namespace keyarc
