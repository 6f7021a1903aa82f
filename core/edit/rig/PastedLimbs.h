#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Links.h"
#include "core/eval/Pose.h"

#include <set>

/// A limb's pose lies in its joints' keys in FK, and in its target's and pole's in IK. A paste may go from either to
/// either, and leaves each limb in the one that it is in.
namespace keyarc {

/// Those that have IK in the pose, and those that have it only in other clips.
[[nodiscard]] std::vector<Limb> limbsKnownTo(const Pose& pose);

/// False for an IK setting of a node that has no IK in the clip, and for a blend that the clip does not animate: one
/// key would switch the whole clip.
[[nodiscard]] bool takesPastedPose(const Document& document, const Clip& clip, const Address& address);

/// How the nodes of a copied pose relate to those of the scene that it is pasted into.
struct PoseMapping {
    std::set<NodeId> copied;          ///< The nodes that were copied.
    std::map<NodeId, NodeId> sources; ///< By each node whose own values were pasted, the one that they came from.
    /// For any node of the copied pose; noNode if it has none.
    std::function<NodeId(NodeId)> counterpart;
    /// The position and rotation that give a node the solved pose of a copied one.
    std::function<Rigging(const NodePose& from, NodeId to)> solved;
};

/// Follows a paste of nodes' own values, which made `document` from `before`. Keys whatever else the limbs need in
/// order to look as they do in `copied`, and returns the nodes that it keyed. Throws Error if such a limb is locked.
std::set<NodeId> completeLimbs(Document& document, const Document& before, const EditContext& context,
                               const Pose& copied, const PoseMapping& mapping);

} // namespace keyarc
