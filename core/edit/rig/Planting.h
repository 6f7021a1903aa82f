#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Fixes the foot of `plant`, over the plant's range, where it stands on the first frame. The footprint is stored as a
/// world-space transform, not as keys, so it is exact between frames and survives any edit of the body. It replaces the
/// foot's plants that it overlaps. A foot without IK is given IK that acts only while it is planted; `stepped` is for
/// any keys that this needs. Throws Error where that cannot be done.
void plantFoot(Document& document, int clip, Plant plant, bool stepped = false);

/// Gives a plant a new range and eases. If the whole range shifts, the footprint moves as far as the unplanted foot
/// does between the old and new starts.
void retimePlant(Document& document, int clip, int index, const Plant& timing);

/// Move or rotate, in world space, the footprint on which the target is planted in this pose. The target's keys within
/// the plant move too, and those of the swings between it and its neighbours move part of the way.
void moveFootprint(Document& document, int clip, const Pose& pose, NodeId target, const Vec3& offset);
void turnFootprint(Document& document, int clip, const Pose& pose, NodeId target, const Quat& turn);

/// The position or the Euler angles that put a planted target on its footprint. Empty for any other property or node.
[[nodiscard]] std::optional<Vec3> footprintNumbers(const NodePose& target, Property property);
/// Moves or rotates the footprint so that one of the footprintNumbers() reads `value`.
void setFootprintNumber(Document& document, int clip, const Pose& pose, const Address& address, double value);

/// The whole frames of the plant and its eases on which the limb falls short.
[[nodiscard]] std::vector<double> framesOutOfReach(const Document& document, int clip, const Plant& plant);

/// The clip's plant of this foot that holds or eases at the frame, or -1.
[[nodiscard]] int plantAt(const Clip& clip, NodeId foot, double frame);

} // namespace keyarc
