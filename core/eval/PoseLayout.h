#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// The part of an Evaluator that does not depend on its keys' frames and values.
struct PoseLayout {
    enum class Kind : std::uint8_t {
        Plain,  ///< Its parent and its own T, R and S place it, and nothing else about it changes.
        Rested, ///< Likewise, with a rest matrix between them.
        Special,
    };
    struct Step {
        int node; ///< An index into Pose::nodes, as are the others here.
        int parent;
        Kind kind;
    };

    Pose fixed;               ///< Every value that no channel changes, and the place of every node that never moves.
    std::vector<int> order;   ///< Each node after all that it depends on.
    std::vector<Step> moving; ///< In the same order.
    std::vector<int> special; ///< Likewise.
    std::vector<Rig> rigs;
    bool fades = false; ///< Whether what nodes inherit, besides their places, is keyed.
};

/// The layout points at the document's nodes. Throws Error if their links make a loop.
[[nodiscard]] PoseLayout layoutOf(const Document& document, const Clip& clip);
/// Whether the two have one layout, because only the keys on their channels differ.
[[nodiscard]] bool haveOneLayout(const Document& a, const Clip& clipA, const Document& b, const Clip& clipB);

/// Sets the values of the nodes, the materials and the scene. The weights of layers are passed over.
void assign(Pose& pose, const Document& document, const AddressValues& values);
/// Gives a node the opacity and the visibility that follow from its own and its parent's.
void inherit(const Pose& pose, NodePose& node);

} // namespace keyarc
