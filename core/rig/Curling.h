#pragma once

#include "core/rig/Bones.h"

namespace keyarc {

// These bend a chain's inner joints and leave its first alone. Vectors are in the first bone's space.

/// How far the tip is from the first joint when the chain is straight.
[[nodiscard]] double fullReach(const Bones& chain);

/// The unit axis about which the chain is bent, so that the bend lies toward axis × tip. Empty if it is straight to
/// within `degrees`.
[[nodiscard]] std::optional<Vec3> bendAxis(const Bones& chain, double degrees = 1e-4);

/// Bends the inner joints by about this much in all.
void bendEvenly(Bones& chain, const Vec3& hinge, double radians);

/// Mirrors the bends of a chain that lies in the XY plane.
void flipBends(Bones& chain);

/// Bends or straightens the chain until the tip is `distance` from the first joint, or as near as it goes. The shapes
/// on the way depend on the given pose alone, so the result changes smoothly with the distance. It cannot pop, as an
/// iterative solver that picks between solutions can. A straight chain bends about `hinge`.
void curlTo(Bones& chain, double distance, const Vec3& hinge);

} // namespace keyarc
