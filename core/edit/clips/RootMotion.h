#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// The node whose motion should carry a cycle: the cycle's own root, or `active` if it moves, or else the node that
/// goes farthest. It is noNode if nothing moves or is active.
[[nodiscard]] NodeId likelyRoot(const Document& document, const Clip& clip, NodeId active);

/// measuredRootMotion() without the axes on which the node only sways.
[[nodiscard]] Vec3 likelyRootMotion(const Clip& clip, NodeId root);

/// A guess at a walk's root motion in the world, from its legs in IK; zero if there are none. It is twice the step that
/// the legs take in `shown` or on the first frame. If they stand together, it is 1.4 lengths of a leg.
[[nodiscard]] Vec3 walkingRootMotion(const Evaluator& evaluator, const Pose& shown);

/// Makes the clip a cycle without root motion. A skeleton that walks away would snap back at the seam, so that motion
/// is taken out of `root`, if it is a joint, and out of its IK targets. Returns the distance taken out.
double cycleInPlace(Document& document, int clip, NodeId root);

/// Makes the clip a cycle whose root gains `motion`, in the space of its position, each time round. If it was a cycle
/// in place, the keys gain that motion too.
void cycleWithRootMotion(Document& document, int clip, NodeId root, const Vec3& motion);

} // namespace keyarc
