#pragma once

#include "core/geometry/RouteFrames.h"
#include "core/scene/Document.h"

#include <optional>

namespace keyarc {

struct PoseLayout;

/// What a route or an aim does to a node at one time.
struct PathState {
    std::shared_ptr<const Route> route;        ///< Null if it only aims.
    std::shared_ptr<const RouteFrames> frames; ///< Null unless it faces along the route.
    Affine routeToWorld = Affine::Identity();
    double progress = 0;
    Affine base = Affine::Identity(); ///< The world matrix that takes the parent's place.
    Mat3 turn = Mat3::Identity();     ///< Comes between the node's translation and its own rotation.
};

/// How one IK chain came out.
struct Reach {
    int bones = 0;        ///< Those above the tip that it could turn.
    double blend = 0;     ///< With what a plant adds.
    double shortfall = 0; ///< From the solved tip to the target, as a share of the chain's length. Softness aside.
    int seed = 0;         ///< 0 unless the solve had to start again from another pose.

    [[nodiscard]] bool fallsShort() const { return shortfall > 1e-4; }
};

/// What constraints, plants and IK make of a node at one time.
struct Rigging {
    Vec3 position = Vec3::Zero(); ///< In place of its own two.
    Quat rotation = Quat::Identity();
    std::optional<Affine> base; ///< Takes the parent's place while another node holds it.
    double planted = 0;         ///< On a target, how much plants hold it, 0 to 1.
    int plant = -1;             ///< The clip's plant that holds it wholly.
    double solved = 0;          ///< On a joint of a chain, the largest blend that turns it.
    std::optional<Reach> reach; ///< On a tip.
};

struct NodePose {
    const Node* node = nullptr;
    int parent = -1; ///< An index into Pose::nodes.
    PropertyValues values{Owner::Node};
    Affine world = Affine::Identity();
    std::shared_ptr<const PathState> pathState; ///< Null on most nodes.
    std::shared_ptr<const Rigging> rigging;     ///< Likewise.
    /// A path's own shape, as it lies in the world but measured from origin().
    std::shared_ptr<const Route> shape;
    /// What a wave and a spring add to the points of a lattice or a patch; null if nothing.
    std::shared_ptr<const Eigen::Matrix3Xd> sway;
    // Inherited from the nodes above:
    double opacity = 1;
    bool visible = true;
    bool hidden = false;

    /// Whether the editor draws it.
    [[nodiscard]] bool isShown() const { return visible && !hidden; }
    [[nodiscard]] Vec3 origin() const { return world.translation(); }
    /// Its rigging or, without any, one that changes nothing.
    [[nodiscard]] Rigging rigged() const;
    /// Null unless it is the tip of an IK chain.
    [[nodiscard]] const Reach* reach() const { return rigging && rigging->reach ? &*rigging->reach : nullptr; }
};

/// The whole scene at one time.
struct Pose {
    std::shared_ptr<const Document> document;
    double frame = 0;
    double exposed = 0;             ///< The frame at which steps and cuts are read. It differs only inside a shutter.
    Vec3 rootMotion = Vec3::Zero(); ///< In the world, how far a cycle's stride has come since its start.
    PropertyValues scene{Owner::Scene};
    std::vector<NodePose> nodes;              ///< In the document's order.
    std::shared_ptr<const PoseLayout> layout; ///< Set while all that does not move is as this layout has it.
    std::vector<PropertyValues> materials;    ///< In the document's order.

    /// Those of the address's node, its material or the scene.
    [[nodiscard]] const PropertyValues& valuesOf(const Address& address) const;
    [[nodiscard]] const NodePose& of(NodeId id) const { return nodes.at(document->indexOf(id)); }
    /// The parent's world matrix.
    [[nodiscard]] Affine hierarchyWorld(const NodePose& node) const;
    /// The same but, on a path, the route's frame instead, and while it is held, its holder's.
    [[nodiscard]] Affine parentWorld(const NodePose& node) const;
    /// From the space in which the node's position is measured, and that in which it rotates, to the world.
    [[nodiscard]] Mat3 positionSpace(const NodePose& node) const;
    [[nodiscard]] Mat3 rotationSpace(const NodePose& node) const;
    /// The way that it faces in the world, whatever its own scale.
    [[nodiscard]] Quat worldTurn(const NodePose& node) const;
    /// The node that a property of this one names, or null.
    [[nodiscard]] const NodePose* linked(const NodePose& node, Property link) const;
    /// Gives a node its rigging, and the world matrix that follows from it.
    void rig(NodePose& node, const Rigging& rigging) const;
    /// The scene's camera, or else its first, or else null.
    [[nodiscard]] const NodePose* camera() const;
};

} // namespace keyarc
