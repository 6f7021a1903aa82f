#pragma once

#include "core/scene/PropertyValues.h"

namespace keyarc {

/// An ankle's position in world space, and its foot's rotation from lying flat.
struct Stance {
    Vec3 place;
    Quat turn;
};

/// The pivots of a foot roll, relative to the ankle and in the axes of its IK target.
struct Sole {
    Vec3 toe;
    Vec3 heel;
};

[[nodiscard]] Sole soleOf(const PropertyValues& tip);

/// How far a foot is rolled and pivoted, as a transform relative to its ankle when it lies flat. Both are in degrees.
[[nodiscard]] Stance rollOf(const Sole& sole, double roll, double pivot);

/// Rolls and pivots a stance by the IkRoll and IkPivot in the values of a limb's tip. unrolled() is the inverse.
[[nodiscard]] Stance rolled(const Stance& flat, const PropertyValues& tip);
[[nodiscard]] Stance unrolled(const Stance& stance, const PropertyValues& tip);

} // namespace keyarc
