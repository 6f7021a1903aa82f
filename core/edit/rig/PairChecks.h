#pragma once

#include "core/eval/rig/Symmetry.h"

namespace keyarc {

/// A pose is mirrored as its difference from the rest pose, so the rest pose must be symmetric. Throws Error, with the
/// reason and a remedy, if the character under `root` has no pairs, or is far from symmetric at rest.
void requireSymmetry(const Pose& rest, const Clip& clip, const Symmetry& symmetry, NodeId root);

/// False for what one side carries and the other lacks, such as a sword. Throws Error if the node starts a whole limb
/// that has no partner.
[[nodiscard]] bool hasMirrorImage(const Pose& rest, const Symmetry& symmetry, NodeId node);

/// Pairs two nodes for mirroring, and ends any pair chosen earlier for either. A node paired with itself lies in the
/// middle; with noNode, its partner is found automatically again.
void choosePair(Document& document, NodeId node, NodeId partner);

} // namespace keyarc
