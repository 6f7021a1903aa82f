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

/// The rotation of a whole limb that points its tip at the goal and its bend at the pole. `keyed` and `bent` are the
/// unit directions of the tip before and after the limb was bent about the unit `hinge`; the bend lies toward hinge ×
/// tip. Without a pole, the hinge takes the shortest rotation from its keyed direction.
[[nodiscard]] Quat pointLimb(const Vec3& keyed, const Vec3& bent, const Vec3& hinge, const Bearing& bearing);

/// Degrees. In 3D, IK can match a knee that is keyed up to this far past straight, and still bends it the usual way.
constexpr double overstretch = 15;

struct TwoBoneTurns {
    Quat lower; ///< Of the lower bone, about the middle joint.
    Quat whole; ///< Then of both, about the first.
};

/// Solves by the law of cosines. Neither bone may have zero length, and the unit `hinge` is perpendicular to the upper
/// one. The lower bone keeps its component along the hinge, as far as the reach allows.
[[nodiscard]] TwoBoneTurns solveTwoBones(const Vec3& upper, const Vec3& lower, const Vec3& hinge,
                                         const Bearing& bearing, bool planar = false);

} // namespace keyarc
