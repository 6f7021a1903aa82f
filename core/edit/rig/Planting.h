#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Holds the foot of `plant` over its range, as it stands on the first frame. It replaces the foot's plants that it
/// overlaps. A foot without IK is given some, which acts only while it is planted. Throws Error where that cannot be
/// done. `stepped` is for any keys that the new IK needs.
void plantFoot(Document& document, int clip, Plant plant, bool stepped = false);

/// Gives a plant a new range and eases. If it slides whole, its footprint goes as far as the unplanted foot does.
void retimePlant(Document& document, int clip, int index, const Plant& timing);

/// Move or turn, in the world, the footprint that holds the target in this pose. The target's keys under the plant go
/// along, so that the foot still eases in and out without sliding.
void moveFootprint(Document& document, int clip, const Pose& pose, NodeId target, const Vec3& offset);
void turnFootprint(Document& document, int clip, const Pose& pose, NodeId target, const Quat& turn);

/// The position or the Euler angles that put a planted target on its footprint. Empty for any other property or node.
[[nodiscard]] std::optional<Vec3> footprintNumbers(const NodePose& target, Property property);
/// Moves or turns the footprint so that one of those reads `value`.
void setFootprintNumber(Document& document, int clip, const Pose& pose, const Address& address, double value);

/// The whole frames of the plant and its eases on which the limb falls short.
[[nodiscard]] std::vector<double> framesOutOfReach(const Document& document, int clip, const Plant& plant);

/// The clip's plant of this foot that holds or eases at the frame, or -1.
[[nodiscard]] int plantAt(const Clip& clip, NodeId foot, double frame);

} // namespace keyarc
