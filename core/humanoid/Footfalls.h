#pragma once

#include "core/humanoid/Physique.h"
#include "core/humanoid/Signals.h"

namespace keyarc {

/// A time for which a foot stands.
struct Footfall {
    SampleSpan span;
    double level = 0; ///< The height of what it stands on, in legs. It is exactly 0 on the floor.
};

struct Footfalls {
    std::array<std::vector<Footfall>, 2> sides;
    /// The ankles' paths in the motion where they were found, in legs. They may be empty.
    std::array<std::vector<Vec3>, 2> ankles;

    [[nodiscard]] const std::vector<Footfall>& operator[](int side) const { return sides[side]; }
    [[nodiscard]] std::vector<Footfall>& operator[](int side) { return sides[side]; }
    [[nodiscard]] bool empty() const { return sides[leftSide].empty() && sides[rightSide].empty(); }
};

/// The footfall of a foot that is known to stand during this span.
[[nodiscard]] Footfall footfallOver(const Physique& physique, const WorldMotion& motion, int side, SampleSpan span);

/// Finds where each foot stands, from heel strike to toe-off. The motion's floor must be at y = 0. A foot near
/// the floor still stands while it skates by `skating` times the body's speed, or back by twice that, as no
/// swing does.
[[nodiscard]] Footfalls findFootfalls(const Physique& physique, const WorldMotion& motion, double skating = 0);

/// How the foot's stillest point moves from one sample to another. A foot that rolls on its heel or toe has none.
[[nodiscard]] Vec3 slipOf(const Physique& physique, const WorldMotion& motion, int side, int from, int to);

/// The farthest that a foot strays during any of its footfalls, in legs.
[[nodiscard]] double slideOf(const Physique& physique, const WorldMotion& motion, const Footfalls& footfalls);

} // namespace keyarc
