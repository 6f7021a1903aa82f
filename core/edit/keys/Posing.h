#pragma once

#include "core/edit/keys/Keying.h"

/// Keys whole poses of nodes, on the context's layer.
namespace keyarc {

/// The addresses that make up a pose of the nodes: all that the clip animates in their materials and on each node. A
/// node with no animation gives its whole keying set.
[[nodiscard]] std::vector<Address> poseAddresses(const Document& document, const EditContext& context,
                                                 std::span<const NodeId> nodes);

/// Keys the pose that the nodes show at the context's frame on the frame `to`.
void carryPose(Document& document, const EditContext& context, std::span<const NodeId> nodes, double to);

/// Keys each node at `amount` of the way from its previous keyed pose to its next, however those are interpolated.
/// An amount outside 0 to 1 overshoots. Returns the frames of the last node's two poses, and throws Error if no node
/// has both.
FrameRange tween(Document& document, const EditContext& context, std::span<const NodeId> nodes, double amount);

} // namespace keyarc
