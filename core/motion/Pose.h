#pragma once

#include "core/deform/Deform.h"
#include "core/geometry/RouteFrames.h"
#include "core/scene/Document.h"

namespace keyarc {

/// What a route or an aim does to a node at one time.
struct Riding {
    std::shared_ptr<const Route> route;        ///< Null if it only aims.
    std::shared_ptr<const RouteFrames> frames; ///< Null unless it faces along the route.
    Affine routeToWorld = Affine::Identity();
    double progress = 0;
    Affine base = Affine::Identity(); ///< The world matrix that takes the parent's place.
    Mat3 turn = Mat3::Identity();     ///< Comes between the node's translation and its own rotation.
};

struct NodePose {
    const Node* node = nullptr;
    int parent = -1; ///< An index into Pose::nodes.
    PropertyValues values{Owner::Node};
    Affine world = Affine::Identity();
    std::shared_ptr<const Riding> riding; ///< Null on most nodes.
    /// A path's own shape, as it lies in the world but measured from origin().
    std::shared_ptr<const Route> shape;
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
    /// On a path, the route's frame instead.
    [[nodiscard]] Affine parentWorld(const NodePose& node) const;
    /// From the space in which the node's position is measured, and that in which it rotates, to the world.
    [[nodiscard]] Mat3 positionSpace(const NodePose& node) const;
    [[nodiscard]] Mat3 rotationSpace(const NodePose& node) const;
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
