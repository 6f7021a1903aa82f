#pragma once

#include "core/eval/Links.h"
#include "core/humanoid/WorldMotion.h"

namespace keyarc {

/// A node's own transform. Without `turn`, the Euler angles give its rotation, and pass through unchanged.
struct LocalTransform {
    Vec3 position;
    Vec3 scale;
    Vec3 angles;
    std::optional<Quat> turn;
};

struct CastNode {
    NodeId id = noNode;
    int parent = -1;    ///< An index into Cast::nodes.
    bool moves = false; ///< Which parts of its transform the strips play.
    bool turns = false;
    bool scales = false;
    // These are read from `values` once, since every pose needs them.
    int mode = 0;
    std::optional<Affine> rest;
    std::optional<std::pair<Quat, Quat>> orientation; ///< The pre-rotation and the post-rotation.
    PropertyValues values{Owner::Node};               ///< Those that hold all through the sequence.
};

/// All that the strips of one character's tracks play, in the sequence that holds them.
///
/// Strips play what their clips' IK and own constraints come to, as FK, so that any two clips can be blended.
/// Constraints that the sequence has too are left to it.
struct Cast {
    std::vector<CastNode> nodes; ///< Each after its parent. It includes their ancestors, and a humanoid's whole map.
    std::map<NodeId, int> indices;
    std::vector<Address> numbers; ///< Every other property that they play.
    /// The node whose place and heading a join carries on: the hips, or else the first that travels. -1 if none.
    int hub = -1;
    /// The nodes that a join moves, and that blend in world space. All others follow them. They ascend.
    std::vector<int> carriers;
    std::optional<Humanoid> humanoid;
    std::vector<Limb> limbs; ///< The sequence's own, whose controls follow the FK pose.
    std::vector<LocalTransform> home;
    std::vector<Value> homeNumbers;

    /// `sources` are indices of clips, each with whether any strip mirrors it. `character` is as in StripTrack.
    Cast(const Document& document, const Clip& sequence, NodeId character, const std::map<int, bool>& sources);

    /// In the order in which LocalPose::write() gives their values.
    [[nodiscard]] std::vector<Address> addresses() const;
};

/// Whether a clip places the node by a constraint or a rest matrix that the sequence does not have.
[[nodiscard]] bool isPlacedDifferently(const Document& document, const Clip& source, const Clip& sequence, NodeId node);

/// The limbs of the clip that are ever in IK.
[[nodiscard]] std::vector<Limb> activeLimbs(const Document& document, const Clip& clip);

/// The node that takes each one's motion when a strip is mirrored. What only one side has is left out.
[[nodiscard]] std::map<NodeId, NodeId> mirrorPartners(const Document& document, const Clip& sequence, NodeId hub);

} // namespace keyarc
