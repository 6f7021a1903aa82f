#pragma once

#include "core/scene/PropertyValues.h"

namespace keyarc {

/// Where an ankle is in the world, and how its foot is turned from lying flat.
struct Stance {
    Vec3 place;
    Quat turn;
};

/// The points that a foot rolls over, from its ankle and along its target's axes.
struct Sole {
    Vec3 toe;
    Vec3 heel;
};

[[nodiscard]] Sole soleOf(const PropertyValues& tip);

/// Rocks a stance over its toe or its heel, by the foot roll among the values of a limb's tip.
[[nodiscard]] Stance rolled(const Stance& flat, const PropertyValues& tip);
[[nodiscard]] Stance unrolled(const Stance& stance, const PropertyValues& tip);

} // namespace keyarc
