#pragma once

#include "core/io/gltf/write/Output.h"

namespace keyarc::gltf {

/// Writes each mesh and skin once, however many nodes use it.
class MeshWriter {
public:
    explicit MeshWriter(Output& output)
        : m_output(output)
    {
    }

    /// The index of a baked node's mesh; -1 if it draws nothing. `materialOf` gives a part's material index, or -1.
    int meshOf(const Node& node, const std::function<int(std::size_t part)>& materialOf);
    /// `still` holds the node, and `indexOf` gives a node's index in the file.
    int skinOf(const Node& node, const Document& still, const std::function<int(NodeId)>& indexOf);

private:
    /// A primitive for each part, without its material. A part that has nothing to draw gives null.
    const Json& primitivesOf(const Mesh& mesh, bool skinned);
    /// The attributes and the targets of a primitive that has these vertices.
    Json verticesOf(const Mesh& mesh, const QStringList& lacks, Eigen::Index first, Eigen::Index count);
    void addInfluences(const Mesh& mesh, Eigen::Index first, Eigen::Index count, Json& attributes);

    Output& m_output;
    std::map<std::pair<const Mesh*, bool>, Json> m_primitives;
};

} // namespace keyarc::gltf
