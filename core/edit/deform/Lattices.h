#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Those among and below the nodes that have a surface and can be edited.
[[nodiscard]] std::vector<NodeId> deformable(const Document& document, std::span<const NodeId> nodes);

/// A lattice at rest that fits what is deformable() in the pose, and comes last in each one's list. It is a child of
/// the lowest node that moves them all, and a 2D grid if they are flat. With nothing to fit, it is a unit box.
NodeId addLattice(Document& document, const Pose& pose, std::span<const NodeId> nodes);
/// The same, for an effect that is to show on the nodes. Throws Error if there is nothing to fit. A joint that skins a
/// mesh does not stand for the props that hang from it.
NodeId addFittedLattice(Document& document, const Pose& pose, std::span<const NodeId> nodes);
/// As addLattice(), but short and bulging, and keyed to travel their length over the clip.
NodeId addSweep(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes);

/// Puts the lattice last in the list of each of what is deformable(). Throws Error if nothing is.
void attachLattice(Document& document, std::span<const NodeId> nodes, NodeId lattice);
/// Moves a lattice in a node's list by `places`, or takes it out if that is zero.
void reorderLattice(Document& document, NodeId node, int index, int places);

/// Settings for a lattice or a patch that show their effect at once, with enough points for it.
void addWave(Document& document, const EditContext& context, NodeId node);
void addSpring(Document& document, const EditContext& context, NodeId node);

} // namespace keyarc
