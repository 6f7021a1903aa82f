#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"
#include "core/eval/rig/Soles.h"

/// What a skeleton's rest pose says about its feet.
namespace keyarc {

/// The world-space vector from the limb's tip to where its toe meets the ground. `bend` is the direction in which the
/// knee points, also in world space.
[[nodiscard]] Vec3 toeOf(const Document& document, const Pose& rest, const Limb& limb, const Vec3& bend);

/// Whether the joint is in the lowest quarter of its character at rest, as a foot or a paw is.
[[nodiscard]] bool standsOnGround(const Document& document, const Clip& clip, NodeId joint);

/// A rig that was posed by IK in another program often parents its feet to the root, and ends its legs at the knees.
/// For such a foot this returns the shin joint above it, and for any other node noNode.
[[nodiscard]] NodeId shinOver(const Document& document, NodeId foot);

} // namespace keyarc
