#pragma once

#include "core/humanoid/JointName.h"
#include "core/scene/Document.h"

namespace keyarc {

/// A document's hierarchy as recognition reads it. Nodes are known by their indices in the document.
class JointTree {
public:
    explicit JointTree(const Document& document);

    /// Takes the places from a clip's pose, in place of the rest pose's.
    void poseAt(int clip, double frame);

    [[nodiscard]] int size() const { return static_cast<int>(m_places.size()); }
    [[nodiscard]] NodeId idOf(int node) const { return node < 0 ? noNode : m_document.nodes[node]->id; }
    [[nodiscard]] int parent(int node) const { return m_parents[node]; }
    /// Those that could be bones. Meshes and sockets that hang from a joint are left out.
    [[nodiscard]] const std::vector<int>& children(int node) const { return m_children[node]; }
    [[nodiscard]] const Vec3& place(int node) const { return m_places[node]; }
    [[nodiscard]] double distance(int a, int b) const { return (m_places[a] - m_places[b]).norm(); }
    [[nodiscard]] const JointName& name(int node) const;
    [[nodiscard]] bool isJoint(int node) const { return m_document.nodes[node]->type == NodeType::Joint; }
    /// Whether it moves any vertex of a skin.
    [[nodiscard]] bool deforms(int node) const { return m_deforms[node]; }
    /// Whether it only marks where its parent's bone ends: by its name or, if that says nothing, because it is a leaf
    /// that is not skinned or keyed as its parent is.
    [[nodiscard]] bool marksEnd(int node) const;
    /// Whether `node` is `ancestor` or lies below it.
    [[nodiscard]] bool isWithin(int node, int ancestor) const;
    /// The node and those below it, each before its children.
    [[nodiscard]] std::span<const int> branch(int node) const;
    /// The nodes below `above`, down to `end` itself.
    [[nodiscard]] std::vector<int> path(int above, int end) const;

private:
    const Document& m_document;
    std::vector<int> m_parents;
    std::vector<std::vector<int>> m_children;
    std::vector<int> m_order; ///< Depth first.
    std::vector<int> m_ranks; ///< Each node's index in m_order, or -1.
    std::vector<int> m_sizes;
    std::vector<Vec3> m_places;
    std::vector<bool> m_deforms;
    mutable std::vector<std::optional<JointName>> m_names; ///< Read when first wanted.
};

/// For each of the document's nodes, whether it moves any vertex of a skin.
[[nodiscard]] std::vector<bool> deformingNodes(const Document& document);

} // namespace keyarc
