#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// Puts the nodes in a new Group or Slot, at their centre and under the nearest node that is above them all. Nothing
/// moves. A slot shows the last of them.
NodeId groupNodes(Document& document, const Pose& pose, std::span<const NodeId> nodes, NodeType type);

/// Hands a group's children to its parent, removes it, and returns them. Throws Error if its keys or effects would be
/// lost.
std::vector<NodeId> ungroup(Document& document, const Pose& pose, NodeId group);

/// Turns a group into a slot of its children, which shows the one that was on top.
void makeSlot(Document& document, NodeId group);

/// A node's children, in the order in which they were made.
[[nodiscard]] std::vector<NodeId> drawingsOf(const Document& document, NodeId slot);

/// The node if it is a slot, or else the nearest slot above it; or noNode.
[[nodiscard]] NodeId slotAround(const Document& document, NodeId node);

/// Gives a joint that still has the name it was made with that of a piece of art.
void nameJointAfter(Document& document, NodeId joint, NodeId art);

/// Makes each piece of art a child of the joint whose bone runs through most of it, or nearest it, and names the joint
/// after it. Returns how many joints have art now.
int attachToJoints(Document& document, const Pose& pose, std::span<const NodeId> art, std::span<const NodeId> joints);

} // namespace keyarc
