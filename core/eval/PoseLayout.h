#pragma once

#include "core/eval/Pose.h"
#include "core/eval/physics/Flier.h"
#include "core/eval/physics/SpringSet.h"

namespace keyarc {

/// The part of an Evaluator that does not depend on its keys' frames and values. It places static nodes once.
struct PoseLayout {
    enum class Kind : std::uint8_t {
        Plain,    ///< Placed by its parent and its own translation, rotation and scale. No other property is keyed.
        Rested,   ///< As Plain, with a rest matrix between the parent and the node.
        Unscaled, ///< As Rested, but it does not inherit its parent's scale in full.
        Special,
    };
    struct Step {
        int node; ///< An index into Pose::nodes, as are the others here.
        int parent;
        Kind kind;
    };

    Pose fixed;               ///< Every unkeyed value, and the world matrix of every node that never moves.
    std::vector<int> order;   ///< Each node after all that it depends on.
    std::vector<Step> moving; ///< The nodes that can move, in that order.
    std::vector<int> special; ///< The nodes of Kind::Special, in that order.
    std::vector<Rig> rigs;
    std::vector<Flier> fliers; ///< One for each node that has flights, in the order of placing.
    std::vector<SpringSet> springs;
    bool smears = false;
    bool fades = false; ///< Whether opacity or visibility, which children inherit, is keyed on any node.
};

/// The layout points at the document's nodes. Throws Error if their links make a loop.
[[nodiscard]] PoseLayout layoutOf(const Document& document, const Clip& clip);
/// Whether the two clips can share a layout, because only the keys on their channels differ.
[[nodiscard]] bool haveOneLayout(const Document& a, const Clip& clipA, const Document& b, const Clip& clipB);

/// Sets the values of the nodes, the materials and the scene. Layer weights are ignored.
void assign(Pose& pose, const Document& document, const AddressValues& values);
/// Gives a node the opacity and the visibility that follow from its own and its parent's.
void inherit(const Pose& pose, NodePose& node);

} // namespace keyarc
