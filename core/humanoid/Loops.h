#pragma once

#include "core/humanoid/Physique.h"
#include "core/humanoid/Signals.h"

namespace keyarc {

struct LoopPoints {
    SampleSpan span;
    double mismatch = 0; ///< The root mean square distance between the joints at its two ends, in legs.
};

/// Up to `count` different stretches that loop well, the best first. Each holds at least one whole round of the motion,
/// such as a stride. A motion that never comes back gives its whole length.
[[nodiscard]] std::vector<LoopPoints> findLoops(const Physique& physique, const WorldMotion& motion, int count);

/// Makes the last pose and velocity the first's, moved along the floor, and returns that move. The mismatch in pose is
/// spread over the whole motion, and that in velocity over a moment at each end.
Vec3 closeLoop(const Physique& physique, WorldMotion& motion);

/// A closed loop with one more round before it and one after, so that what is worked out from it has no seam.
[[nodiscard]] WorldMotion withNeighbouringRounds(const WorldMotion& loop);

} // namespace keyarc
