#pragma once

#include "core/geometry/Rotation.h"

#include <optional>

namespace keyarc {

// Everything here is in one space, whose origin is the limb's first joint.

/// Where a limb must point.
struct Bearing {
    Vec3 goal = Vec3::Zero();
    std::optional<Vec3> pole;
    double poleWeight = 1;
};

/// The turn of a whole limb that points its tip at the goal and its bend at the pole. `keyed` and `bent` are the unit
/// directions of the tip before and after the limb was bent about the unit `hinge`; the bend lies toward hinge × tip.
/// Without a pole, the hinge takes the least turn from where it was keyed.
[[nodiscard]] Quat pointLimb(const Vec3& keyed, const Vec3& bent, const Vec3& hinge, const Bearing& bearing);

/// Degrees. Outside 2D, a knee that is keyed up to this far past straight can be matched, and still bends its own way.
constexpr double overstretch = 15;

struct TwoBoneTurns {
    Quat lower; ///< Of the lower bone, about the middle joint.
    Quat whole; ///< Then of both, about the first.
};

/// By the law of cosines. Neither bone may be of zero length, and the unit `hinge` is square to the upper one. What the
/// lower bone leans out of the hinge's plane is kept, for as long as the reach allows.
[[nodiscard]] TwoBoneTurns solveTwoBones(const Vec3& upper, const Vec3& lower, const Vec3& hinge,
                                         const Bearing& bearing, bool planar = false);

} // namespace keyarc
