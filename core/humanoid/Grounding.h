#pragma once

#include "core/humanoid/Footfalls.h"
#include "core/humanoid/Outlines.h"

namespace keyarc {

/// A foot's motion as an animator's controls would give it.
struct GroundedFoot {
    std::vector<SampleSpan> stances;
    RigidTrack flat; ///< The foot's anatomical axes without its roll and pivot. They hold still during each stance.
    std::vector<double> roll; ///< Degrees.
    std::vector<double> pivot;
};

/// Shortens each footfall to the part in which its leg can hold a still footprint, without the hips sinking far.
[[nodiscard]] Footfalls withinReach(const Physique& physique, const Outlines& outlines, const WorldMotion& motion,
                                    Footfalls footfalls);

/// Plants the feet during their footfalls, with the roll and the pivot that they have, and keeps them above the floor
/// between. The swings are bent to meet the footprints, and the hips sink where a knee would otherwise snap straight.
[[nodiscard]] std::array<GroundedFoot, 2> groundFeet(const Physique& physique, const Outlines& outlines,
                                                     WorldMotion& motion, const Footfalls& footfalls);

} // namespace keyarc
