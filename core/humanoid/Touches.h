#pragma once

#include "core/humanoid/Outlines.h"
#include "core/humanoid/Transfer.h"

namespace keyarc {

/// Where the source's hands touch each other or the floor, bends the target's arms so that its own do, and lowers its
/// hips if they are too short. Otherwise it keeps the hands above the floor. The feet stay where they are. Returns how
/// many touches there are.
int keepTouches(const Performance& source, const Physique& target, WorldMotion& motion);

/// Bends the arms where the surface of a hand or a forearm is below the floor.
void keepArmsAboveFloor(const Physique& physique, const Outlines& outlines, WorldMotion& motion);

/// Moves the hips up by this much at each sample, and bends the legs so that the feet stay where they are.
void raiseHips(const Physique& physique, WorldMotion& motion, const std::vector<double>& rises);

} // namespace keyarc
