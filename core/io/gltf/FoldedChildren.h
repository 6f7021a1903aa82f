#pragma once

#include "core/io/gltf/write/AnimationWriter.h"

namespace keyarc::gltf {

/// The children that an export puts back into the glTF nodes that they came from; see Attachments.h.
class FoldedChildren {
public:
    /// `document` is the source of `baked`. This object points into `baked`.
    FoldedChildren(const Document& document, const BakedScene& baked, const AnimationWriter& animations);

    [[nodiscard]] bool contains(NodeId node) const { return m_all.contains(node); }
    [[nodiscard]] std::span<const Node* const> of(NodeId parent) const;
    /// The attributes of EXT_mesh_gpu_instancing, with a column for each of the parent's instances.
    [[nodiscard]] std::map<std::string, Eigen::MatrixXf> instancesOf(NodeId parent, Output& output) const;
    /// For every baked node, folded or not, the name that it will have when the file is read.
    [[nodiscard]] QHash<NodeId, QString> namesOnReading() const;

private:
    [[nodiscard]] bool folds(const Node& node, const AnimationWriter& animations) const;

    const Document& m_still;
    std::map<NodeId, std::vector<const Node*>> m_byParent;
    QSet<NodeId> m_all;
};

/// Whether the node's value differs from the property's default.
[[nodiscard]] bool hasOwn(const Node& node, Property property);

} // namespace keyarc::gltf
