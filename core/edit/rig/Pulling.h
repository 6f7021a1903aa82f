#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/rig/Reaching.h"

namespace keyarc {

/// How many bones a pull on this node turns unless told otherwise: those up to where the skeleton branches. It is 0 for
/// the hips, which move instead.
[[nodiscard]] int usualPull(const Document& document, int clip, NodeId node);

/// Poses a chain by IK, with no rig, and keys the result as FK. Pinned joints keep their places and rotations.
class Puller {
public:
    /// Throws Error if the chain cannot be posed so. A pinned joint above the node ends the chain.
    Puller(const Document& document, int clip, Pose pose, NodeId node, int bones);

    /// The joints that rotate or move, each after its parent.
    [[nodiscard]] const std::vector<NodeId>& joints() const { return m_joints; }
    /// Takes the node as far along this world-space offset as the chain and the pins allow.
    void pull(Document& document, const EditContext& context, const Vec3& offset) const;

private:
    void solve(Pose& pose, std::span<const Limb> limbs, const Vec3& offset) const;
    /// Returns the pose, and the farthest that a pinned joint slipped.
    [[nodiscard]] std::pair<Pose, double> attempt(const Vec3& offset) const;

    Pose m_pose;
    NodeId m_node;
    bool m_moves = false;
    std::vector<Limb> m_limbs; ///< A limb for each pinned joint, then the node's unless `m_moves`.
    std::map<NodeId, Vec3> m_bends;
    std::vector<NodeId> m_joints;
};

} // namespace keyarc
