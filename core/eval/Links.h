#pragma once

#include "core/scene/Document.h"

#include <map>

namespace keyarc {

/// The node that the property `link` names in this clip, ignoring any keys on it.
[[nodiscard]] NodeId linkOf(const Document& document, const Clip& clip, NodeId node, Property link);
/// Whether the node has a parent constraint at any time in the clip.
[[nodiscard]] bool hasParentConstraint(const Document& document, const Clip& clip, NodeId node);

/// One IK chain.
struct Limb {
    NodeId tip = noNode;
    NodeId target = noNode;
    NodeId pole = noNode;
    std::vector<NodeId> joints; ///< The joints that IK rotates, from the top down. Never empty.
};

/// Up to `length` ancestors of the tip, from the top down. A chain cannot pass a path, or go above a node that has a
/// path constraint or a parent constraint.
[[nodiscard]] std::vector<NodeId> chainAbove(const Document& document, const Clip& clip, NodeId tip, int length);
[[nodiscard]] std::vector<Limb> limbsOf(const Document& document, const Clip& clip);

/// Limbs that share joints, and so are solved as one.
struct Rig {
    std::vector<Limb> limbs;
    std::vector<NodeId> members; ///< Their joints and tips, each after its parent.
};

/// Groups the limbs that share joints. Throws Error if a group would exceed limits::chainsSharingJoints.
[[nodiscard]] std::vector<Rig> rigsOf(std::vector<Limb> limbs, const Document& document);

/// The dependencies between the nodes' transforms in one clip. The document and the clip must outlive it.
class Links {
public:
    Links(const Document& document, const Clip& clip);

    [[nodiscard]] const std::vector<Rig>& rigs() const { return m_rigs; }
    /// Null if the node is in no chain.
    [[nodiscard]] const Rig* rigOf(NodeId member) const;
    /// Indices into the document's nodes, each after all that must be placed before it. Throws Error, naming the nodes
    /// of a loop.
    [[nodiscard]] std::vector<int> order() const;
    /// The nodes whose values directly affect this node's transform. A chain's first joint depends on those below it.
    [[nodiscard]] std::vector<NodeId> sourcesOf(NodeId node) const;
    /// The nodes that must be placed before this one, besides its parent.
    [[nodiscard]] std::vector<NodeId> needsOf(const Node& node) const;

private:
    const Document& m_document;
    const Clip& m_clip;
    std::vector<Rig> m_rigs;
    std::map<NodeId, std::size_t> m_rigOf;
    std::map<NodeId, std::vector<NodeId>> m_needs; ///< By a rig's first joint: the further nodes to place before it.
    /// By node: those whose values it reads, but which need not be placed before it.
    std::map<NodeId, std::vector<NodeId>> m_reads;
};

/// Throws Error if, in any clip, the links form a loop, a path or lattice link names a node of another type, or a
/// joint's minimum limit is above its maximum.
void requireSoundLinks(const Document& document);

} // namespace keyarc
