#pragma once

#include "core/scene/Document.h"
#include "core/scene/HumanBone.h"

namespace keyarc {

/// Which node plays each part of one character. A creature that was mapped by hand may have only its hips and a few
/// chains.
struct Humanoid {
    std::array<NodeId, humanBoneCount> nodes{}; ///< noNode for a bone that it lacks.

    [[nodiscard]] NodeId operator[](HumanBone bone) const { return nodes[static_cast<int>(bone)]; }
    [[nodiscard]] NodeId& operator[](HumanBone bone) { return nodes[static_cast<int>(bone)]; }
    [[nodiscard]] NodeId hips() const { return (*this)[HumanBone::Hips]; }
    /// The three joints from `upper`, which is HumanBone::UpperArm or HumanBone::UpperLeg.
    [[nodiscard]] std::array<NodeId, 3> limb(HumanBone upper, int side) const;
    [[nodiscard]] std::array<NodeId, 3> arm(int side) const { return limb(HumanBone::UpperArm, side); }
    [[nodiscard]] std::array<NodeId, 3> leg(int side) const { return limb(HumanBone::UpperLeg, side); }
    /// The joints that the finger has, from the hand.
    [[nodiscard]] std::vector<NodeId> finger(int side, int finger) const;
    /// The highest joint of the spine, or else the hips.
    [[nodiscard]] NodeId chest() const;
    /// Whether it has both limbs of that kind, each with its three joints.
    [[nodiscard]] bool has(HumanBone upper) const;
    [[nodiscard]] bool isComplete() const { return has(HumanBone::UpperArm) && has(HumanBone::UpperLeg); }
    [[nodiscard]] HumanBone boneOf(NodeId node) const;
    /// The nodes that it maps, in the order of the bones.
    [[nodiscard]] std::vector<NodeId> mapped() const;

    bool operator==(const Humanoid&) const = default;
};

/// The maps that the document stores, and then those of the other skeletons that are recognised.
[[nodiscard]] std::vector<Humanoid> humanoidsOf(const Document& document);
[[nodiscard]] std::vector<Humanoid> storedHumanoids(const Document& document);
/// Writes the map into its nodes, in place of `old`.
void storeHumanoid(Document& document, const Humanoid& humanoid, const Humanoid& old = {});

/// A sentence about a bone that the map takes from another limb; empty if there is none.
[[nodiscard]] QString faultOf(const Document& document, const Humanoid& humanoid);

/// The topmost joint at or above the hips.
[[nodiscard]] NodeId skeletonTop(const Document& document, const Humanoid& humanoid);
/// The nodes below `above`, down to `end` itself. Empty unless `end` lies below `above`.
[[nodiscard]] std::vector<NodeId> nodesDownTo(const Document& document, NodeId above, NodeId end);

/// Sets of joints that are shown or hidden together.
enum class BoneGroup { Body, Arms, Legs, Fingers, Face, Helpers };
/// Each joint of the skeleton, with its group. Helpers are those that the map neither names nor passes through.
[[nodiscard]] std::map<NodeId, BoneGroup> boneGroups(const Document& document, const Humanoid& humanoid);

} // namespace keyarc
