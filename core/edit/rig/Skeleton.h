#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// A joint at this point of the world at rest. A bare parent turns its Y along the new bone and its Z toward `facing`.
NodeId addJoint(Document& document, NodeId parent, const Vec3& point, const Vec3& facing);

/// Copies the branches at rest to the other side of their skeleton's root, along a world axis, with their limits and
/// shapes but no animation. Names get their sides, and the copies are paired. Returns the copies of the topmost.
std::vector<NodeId> mirrorBranches(Document& document, int clip, std::span<const NodeId> nodes, int axis);

/// Limits that hold all the joint's motion in every clip, and at least 45° each way. A `hinge` keeps one axis,
/// from straight to folded. A quaternion joint first gets Euler angles that count from its rest pose.
void addLimits(Document& document, NodeId joint, bool hinge);
void removeLimits(Document& document, NodeId joint);

} // namespace keyarc
