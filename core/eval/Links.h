#pragma once

#include "core/scene/Document.h"

#include <map>

namespace keyarc {

/// The node that a property names in this clip, where no channel gives it one.
[[nodiscard]] NodeId linkOf(const Document& document, const Clip& clip, NodeId node, Property link);
/// Whether another node takes its parent's place at any time in the clip.
[[nodiscard]] bool hasParentConstraint(const Document& document, const Clip& clip, NodeId node);

/// One IK chain.
struct Limb {
    NodeId tip = noNode;
    NodeId target = noNode;
    NodeId pole = noNode;
    std::vector<NodeId> joints; ///< Those that it turns, from the top down. Never empty.
};

/// Up to `length` nodes above the tip, from the top down. A chain cannot pass a path, or a node that a route or a
/// holder has taken from its parent.
[[nodiscard]] std::vector<NodeId> chainAbove(const Document& document, const Clip& clip, NodeId tip, int length);
[[nodiscard]] std::vector<Limb> limbsOf(const Document& document, const Clip& clip);

/// Limbs that share joints, and so are solved as one.
struct Rig {
    std::vector<Limb> limbs;
    std::vector<NodeId> members; ///< Their joints and tips, each after its parent.
};

/// Throws Error if too many share joints.
[[nodiscard]] std::vector<Rig> rigsOf(std::vector<Limb> limbs, const Document& document);

/// How the nodes' places depend on each other in one clip. The document and the clip must outlive it.
class Links {
public:
    Links(const Document& document, const Clip& clip);

    [[nodiscard]] const std::vector<Rig>& rigs() const { return m_rigs; }
    /// Indices into the document's nodes, each after all that must be placed before it. Throws Error, naming the nodes
    /// of a loop.
    [[nodiscard]] std::vector<int> order() const;
    /// The nodes whose values this one's place depends on directly. A chain's first joint depends on those below it.
    [[nodiscard]] std::vector<NodeId> sourcesOf(NodeId node) const;

private:
    /// Those that must be placed first, besides its parent.
    [[nodiscard]] std::vector<NodeId> needsOf(const Node& node) const;

    const Document& m_document;
    const Clip& m_clip;
    std::vector<Rig> m_rigs;
    std::map<NodeId, std::vector<NodeId>> m_needs; ///< What a chain adds to its first joint's own.
    std::map<NodeId, std::vector<NodeId>> m_reads; ///< Whose values matter, though not their places.
};

/// Throws Error if in any clip the links make a loop, a path or a lattice is not one, or a joint's limits are crossed.
void requireSoundLinks(const Document& document);

} // namespace keyarc
