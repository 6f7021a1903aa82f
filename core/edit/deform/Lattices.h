#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// The editable nodes with a surface among these nodes and their descendants.
[[nodiscard]] std::vector<NodeId> deformable(const Document& document, std::span<const NodeId> nodes);

/// Adds an undeformed lattice around the deformable() nodes as they are posed, last in each one's list of lattices. Its
/// parent is the lowest node that moves them all, and its grid is 2D if they are flat. With nothing to fit, it is a
/// unit box.
NodeId addLattice(Document& document, const Pose& pose, std::span<const NodeId> nodes);
/// As addLattice(), but throws Error if there is nothing to fit. Selecting a joint of a skin does not bring in the
/// props that are parented to it.
NodeId addFittedLattice(Document& document, const Pose& pose, std::span<const NodeId> nodes);
/// As addLattice(), but short and bulging, and keyed to travel their length over the clip.
NodeId addSweep(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes);

/// Puts the lattice last in the list of each deformable() node. Throws Error if there is none.
void attachLattice(Document& document, std::span<const NodeId> nodes, NodeId lattice);
/// Moves a lattice in a node's list by `places`, or takes it out if that is zero.
void reorderLattice(Document& document, NodeId node, int index, int places);

/// Give a lattice or a patch wave or spring settings whose effect shows at once. A wave also adds points if needed.
void addWave(Document& document, const EditContext& context, NodeId node);
void addSpring(Document& document, const EditContext& context, NodeId node);

} // namespace keyarc
