#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"
#include "core/eval/rig/FootRoll.h"

/// What a skeleton's rest pose says about its feet.
namespace keyarc {

/// From the limb's tip to where its toe meets the ground, in the world. `bend` is the way that the knee points there.
[[nodiscard]] Vec3 toeOf(const Document& document, const Pose& rest, const Limb& limb, const Vec3& bend);

/// Measures the surfaces that the foot's joints carry, from the foot's origin and along the level part of `ahead`.
/// Empty if they carry none.
[[nodiscard]] std::optional<Sole> measuredSole(const Pose& rest, NodeId foot, const Vec3& ahead);

/// Whether the joint is in the lowest quarter of its character at rest, as a foot or a paw is.
[[nodiscard]] bool standsOnGround(const Document& document, const Clip& clip, NodeId joint);

/// A rig that was posed by IK in another program often hangs its feet from the root, and ends its legs at the knees.
/// For such a foot this is the joint whose bone leads down to it, and for any other node noNode.
[[nodiscard]] NodeId shinOver(const Document& document, NodeId foot);

} // namespace keyarc
