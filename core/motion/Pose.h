#pragma once

#include "core/deform/Deform.h"
#include "core/scene/Document.h"

namespace keyarc {

struct NodePose {
    const Node* node = nullptr;
    int parent = -1; ///< An index into Pose::nodes.
    PropertyValues values{Owner::Node};
    Affine world = Affine::Identity();
    // Inherited from the nodes above:
    double opacity = 1;
    bool visible = true;
    bool hidden = false;

    /// Whether the editor draws it.
    [[nodiscard]] bool isShown() const { return visible && !hidden; }
    [[nodiscard]] Vec3 origin() const { return world.translation(); }
};

/// The whole scene at one time.
struct Pose {
    std::shared_ptr<const Document> document;
    double frame = 0;
    PropertyValues scene{Owner::Scene};
    std::vector<NodePose> nodes; ///< In the document's order.

    [[nodiscard]] const NodePose& of(NodeId id) const { return nodes.at(document->indexOf(id)); }
    [[nodiscard]] Affine parentWorld(const NodePose& node) const;
    /// The scene's camera, or else its first, or else null.
    [[nodiscard]] const NodePose* camera() const;
};

/// A node's mesh, morphed and then skinned.
struct Surface {
    std::shared_ptr<const Mesh> mesh;         ///< Null if the node has none.
    std::shared_ptr<const Vertices> deformed; ///< Null where the mesh's own vertices serve.
    Affine toWorld = Affine::Identity();

    [[nodiscard]] const Points& positions() const { return deformed ? deformed->positions : mesh->positions; }
    [[nodiscard]] Eigen::Matrix3Xd worldPositions() const;
};

[[nodiscard]] Surface surfaceOf(const Pose& pose, const NodePose& node);

/// The exact world-space box of deformed vertices; empty if there are none.
[[nodiscard]] Box3 vertexBounds(const Pose& pose, const NodePose& node);
[[nodiscard]] Box3 vertexBounds(const Pose& pose);

} // namespace keyarc
