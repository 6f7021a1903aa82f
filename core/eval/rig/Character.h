#pragma once

#include "core/eval/Links.h"

namespace keyarc {

/// The top of the skeleton that a joint, a skinned mesh, an IK target or a pole belongs to. For shapes that are only
/// parented to each other, the top of those.
[[nodiscard]] NodeId characterRoot(const Document& document, const Clip& clip, NodeId node);
/// All that poses the characters of these nodes: joints, parts that are animated, targets and poles. With no node
/// given, the scene's only skeleton.
[[nodiscard]] std::vector<NodeId> characterOf(const Document& document, const Clip& clip,
                                              std::span<const NodeId> nodes);

/// The limbs of which any of the nodes is the tip, a joint held to the tip, the target or the pole or, failing those, a
/// joint.
[[nodiscard]] std::vector<Limb> limbsAt(const Document& document, const Clip& clip, std::span<const NodeId> nodes);

/// The IK channels, such as the blend, of the other nodes whose targets are among these.
[[nodiscard]] std::vector<ChannelId> settingsPosedBy(const Document& document, const Clip& clip,
                                                     std::span<const NodeId> nodes);

/// Those of a node's children that carry a chain on: its joints or, if it is no joint, all but skinned meshes.
[[nodiscard]] std::vector<NodeId> limbChildren(const Document& document, NodeId node);
/// The hips: going down from the root of the node's skeleton, the first joint that branches, or else that root.
[[nodiscard]] NodeId hubOf(const Document& document, const Clip& clip, NodeId node);

} // namespace keyarc
