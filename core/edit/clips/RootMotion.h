#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// The best guess at a cycle's root: the one that it has, or `active` if that moves, or else the node that moves
/// farthest. It is noNode if nothing moves and nothing is active.
[[nodiscard]] NodeId likelyRoot(const Document& document, const Clip& clip, NodeId active);

/// measuredRootMotion() without the axes on which the node only sways.
[[nodiscard]] Vec3 likelyRootMotion(const Clip& clip, NodeId root);

/// A guess at a walk's root motion in world space, from its IK legs; zero if there are none. It is twice the step
/// between the feet in `shown` or on the first frame. If the feet are together, it is 1.4 leg lengths.
[[nodiscard]] Vec3 walkingRootMotion(const Evaluator& evaluator, const Pose& shown);

/// Makes the clip a cycle without root motion. A skeleton that walks away would snap back at the seam, so that motion
/// is taken out of `root`, if it is a joint, and out of its IK targets. Returns the distance taken out.
double cycleInPlace(Document& document, int clip, NodeId root);

/// Makes the clip a cycle whose root gains `motion`, in the space of its position, on each repeat. If it was an
/// in-place cycle, that motion is added to the keys too.
void cycleWithRootMotion(Document& document, int clip, NodeId root, const Vec3& motion);

} // namespace keyarc
