#pragma once

#include "core/eval/Pose.h"

#include <set>

namespace keyarc {

/// What a name says of its side: "LeftArm", "arm.L", "l_arm" or "LArm".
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

/// How one character mirrors, in the world at rest.
struct Symmetry {
    Vec3 normal = Vec3::UnitX(); ///< Unit length.
    Vec3 point = Vec3::Zero();
    std::vector<Pair> pairs;

    /// A node of the middle is its own.
    [[nodiscard]] NodeId partnerOf(NodeId node) const;
    [[nodiscard]] Affine reflection() const;
};

/// Pairs are those that were chosen; then by name; then by their places at rest. Targets and poles follow their tips.
[[nodiscard]] Symmetry symmetryOf(const Document& document, const Clip& clip, NodeId member);

/// The controls and joints of the IK limbs on a character's right. A name says which those are, or else symmetry.
[[nodiscard]] std::set<NodeId> rightLimbs(const Document& document, const Clip& clip);

} // namespace keyarc
