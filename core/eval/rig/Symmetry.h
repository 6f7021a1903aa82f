#pragma once

#include "core/eval/Pose.h"
#include "core/eval/rig/Character.h"

#include <set>

namespace keyarc {

/// The side given by a name such as "LeftArm", "arm.L", "l_arm" or "LArm".
struct SidedName {
    bool left = false;
    QString other; ///< The same name on the other side.
};

[[nodiscard]] std::optional<SidedName> sideOf(const QString& name);

enum class PairedBy { Choice, Name, Symmetry, Limb };

struct Pair {
    NodeId left = noNode;
    NodeId right = noNode;
    PairedBy by = PairedBy::Choice;
};

/// A character's mirror plane, in world space in the rest pose, and its pairs of left and right nodes.
struct Symmetry {
    Vec3 normal = Vec3::UnitX(); ///< Unit length.
    Vec3 point = Vec3::Zero();
    std::vector<Pair> pairs;

    /// The node on the other side, or `node` itself if it has no pair.
    [[nodiscard]] NodeId partnerOf(NodeId node) const;
    [[nodiscard]] Affine reflection() const;
};

/// Pairs nodes by their Pair property first, then by name, then by rest position. IK targets and poles are paired as
/// their tips are.
[[nodiscard]] Symmetry symmetryOf(const Document& document, const Clip& clip, NodeId member);

/// symmetryOf() for many characters. The document and the clip must outlive it.
class Symmetries {
public:
    Symmetries(const Document& document, const Clip& clip);

    [[nodiscard]] const Symmetry& of(NodeId member);
    [[nodiscard]] NodeId rootOf(NodeId member) { return m_roots.of(member); }
    [[nodiscard]] const Pose& rest() const { return m_rest; }
    /// Null unless the node is a limb's tip.
    [[nodiscard]] const Limb* limbAt(NodeId tip) const;

private:
    /// The root and what is below it, parents first, without controls and skinned meshes.
    [[nodiscard]] std::vector<NodeId> membersOf(NodeId root) const;

    const Document& m_document;
    Pose m_rest;
    CharacterRoots m_roots;
    std::map<NodeId, Limb> m_limbs;
    std::multimap<NodeId, int> m_children; ///< As places in `m_order`.
    std::vector<int> m_order;              ///< Indices of nodes, parents first.
    std::map<NodeId, Symmetry> m_found;    ///< By root.
};

/// The targets, poles and joints of the IK limbs on a character's right. The tip's name decides the side, or else
/// symmetryOf() does.
[[nodiscard]] std::set<NodeId> rightLimbs(const Document& document, const Clip& clip);

} // namespace keyarc
