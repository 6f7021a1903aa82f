#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Adds a joint at this world-space point of the rest pose. A parent with no children, skin or keys is rotated to point
/// its Y along the new bone and its Z toward `facing`.
NodeId addJoint(Document& document, NodeId parent, const Vec3& point, const Vec3& facing);

/// Mirrors the branches' rest pose across their skeleton's root, along a world axis, with their limits and shapes but
/// no animation. Names are marked left and right, and each copy is paired with its original. Returns the copies of the
/// topmost.
std::vector<NodeId> mirrorBranches(Document& document, int clip, std::span<const NodeId> nodes, int axis);

/// Adds rotation limits that contain the joint's motion in every clip, and at least 45° each way. A `hinge` is free on
/// one axis only, from straight to folded. A quaternion joint is first converted to Euler angles from its rest pose.
void addLimits(Document& document, NodeId joint, bool hinge);
void removeLimits(Document& document, NodeId joint);

} // namespace keyarc
