#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Links.h"
#include "core/eval/Pose.h"

#include <set>

/// A limb's pose is in its joints' keys in FK, and in its target's and pole's keys in IK. A pose is pasted as it was
/// shown, from either mode to either, and each limb stays in its mode. The nodes' own values are pasted first; then
/// completeLimbs() keys solved joints or matches controls, for plain and mirrored pastes alike.
namespace keyarc {

/// The limbs that have IK in the pose, and those that have it only in other clips.
[[nodiscard]] std::vector<Limb> limbsKnownTo(const Pose& pose);

/// False for an IK setting of a node that has no IK in the clip, and for a blend that the clip does not animate: one
/// key would switch the whole clip.
[[nodiscard]] bool takesPastedPose(const Document& document, const Clip& clip, const Address& address);

/// How the nodes of a copied pose relate to those of the scene that it is pasted into.
struct PoseMapping {
    std::set<NodeId> copied;          ///< The nodes that were copied.
    std::map<NodeId, NodeId> sources; ///< From each node that was pasted on, to the copied node.
    /// The scene's node for any node of the copied pose; noNode if it has none.
    std::function<NodeId(NodeId)> counterpart;
    /// The position and rotation that give a node the solved pose of a copied one.
    std::function<Rigging(const NodePose& from, NodeId to)> solved;
};

/// Call after pasting the nodes' own values, which made `document` from `before`. Keys whatever else the limbs need in
/// order to look as they do in `copied`, and returns the nodes that it keyed. Throws Error if such a limb is locked.
std::set<NodeId> completeLimbs(Document& document, const Document& before, const EditContext& context,
                               const Pose& copied, const PoseMapping& mapping);

} // namespace keyarc
