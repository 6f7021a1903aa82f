#pragma once

#include "core/humanoid/Humanoid.h"

namespace keyarc {

enum class BodyPart { Whole, UpperBody, LowerBody, Arms, LeftArm, RightArm, Head, Selection };

/// Covers the nodes and all below them. The first `softness` joints down each branch fade in. The IK controls of a limb
/// take its tip's weight.
[[nodiscard]] BodyMask maskOfBranches(const Document& document, const Clip& clip, std::span<const NodeId> tops,
                                      int softness);

/// The same for a part of a humanoid, other than the whole or the selection. Throws Error if it lacks that part.
[[nodiscard]] BodyMask maskOfPart(const Document& document, const Clip& clip, const Humanoid& map, BodyPart part,
                                  int softness);

} // namespace keyarc
