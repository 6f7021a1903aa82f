#pragma once

#include "core/eval/Links.h"

namespace keyarc {

/// The root of the skeleton that a joint, a skinned mesh, an IK target or a pole belongs to. In a hierarchy without
/// joints, it is the topmost ancestor.
[[nodiscard]] NodeId characterRoot(const Document& document, const Clip& clip, NodeId node);

/// characterRoot() for many nodes.
class CharacterRoots {
public:
    CharacterRoots(const Document& document, const Clip& clip);

    [[nodiscard]] NodeId of(NodeId node);

private:
    const Document& m_document;
    const Clip& m_clip;
    bool m_listed = false;
    std::map<NodeId, NodeId> m_tips; ///< The tip that each target and pole serves.
};
/// The nodes that pose the characters that `nodes` belong to: joints, animated parts, IK targets and poles. If `nodes`
/// is empty, it uses the scene's skeleton, provided that there is exactly one.
[[nodiscard]] std::vector<NodeId> characterOf(const Document& document, const Clip& clip,
                                              std::span<const NodeId> nodes);

/// The limbs whose tip, target or pole is among `nodes`, or whose tip a joint among `nodes` follows by a position
/// constraint. If there are none, the limbs that rotate any of `nodes`.
[[nodiscard]] std::vector<Limb> limbsAt(const Document& document, const Clip& clip, std::span<const NodeId> nodes);

/// The IK channels, such as the blend, of each tip whose target is among `nodes` but which is not among them itself.
[[nodiscard]] std::vector<ChannelId> settingsPosedBy(const Document& document, const Clip& clip,
                                                     std::span<const NodeId> nodes);

/// The children that can continue a chain: joints and, if `node` is not a joint, also unskinned nodes with geometry.
[[nodiscard]] std::vector<NodeId> limbChildren(const Document& document, NodeId node);
/// The hips: going down from the root of the node's skeleton, the first joint that branches, or else that root.
[[nodiscard]] NodeId hubOf(const Document& document, const Clip& clip, NodeId node);

} // namespace keyarc
