#pragma once

#include "core/humanoid/Physique.h"

namespace keyarc {

/// For each sample, how far a motion that plays in place must have moved for its standing feet to keep still.
[[nodiscard]] std::vector<Vec3> groundTravelOf(const Physique& physique, const WorldMotion& motion);

} // namespace keyarc
