#pragma once

#include "core/geometry/RouteFrames.h"
#include "core/scene/Document.h"

#include <optional>

namespace keyarc {

class Past;
struct PoseLayout;

/// What a path constraint, including its aim, does to a node at one time.
struct PathState {
    std::shared_ptr<const Route> route;        ///< Null if it only aims.
    std::shared_ptr<const RouteFrames> frames; ///< Null unless it faces along the route.
    Affine routeToWorld = Affine::Identity();
    double progress = 0;
    Affine base = Affine::Identity(); ///< The world matrix that replaces the parent's.
    Mat3 turn = Mat3::Identity();     ///< Comes between the node's translation and its own rotation.
};

/// The result of solving one IK chain.
struct Reach {
    int bones = 0;        ///< The number of joints above the tip that IK could rotate.
    double blend = 0;     ///< The IK blend, as raised by any plant.
    double shortfall = 0; ///< From the solved tip to the target, as a fraction of the chain's length, ignoring soft IK.
    int seed = 0;         ///< 0 unless the solve had to start again from another pose.

    [[nodiscard]] bool fallsShort() const { return shortfall > 1e-4; }
};

/// The results of constraints, plants and IK on a node at one time. They are kept beside the keyed values, and IK/FK
/// matching and baking read them.
struct Rigging {
    Vec3 position = Vec3::Zero(); ///< This and `rotation` replace the node's keyed position and rotation.
    Quat rotation = Quat::Identity();
    std::optional<Affine> base; ///< Replaces the parent's world matrix, under a parent constraint or physics.
    double planted = 0;         ///< On an IK target, the combined weight of its plants, 0 to 1.
    int plant = -1;             ///< The index in Clip::plants of the plant at full weight, or -1.
    double solved = 0;          ///< On a joint of a chain, the largest IK blend that rotates it.
    std::optional<Reach> reach; ///< On a tip.
};

struct NodePose {
    const Node* node = nullptr;
    int parent = -1; ///< An index into Pose::nodes.
    PropertyValues values{Owner::Node};
    Affine world = Affine::Identity();
    std::shared_ptr<const PathState> pathState; ///< Null on most nodes.
    std::shared_ptr<const Rigging> rigging;     ///< Null on most nodes.
    /// On a path, its curve with world rotation and scale applied, relative to origin().
    std::shared_ptr<const Route> shape;
    /// What a wave and a spring add to the points of a lattice or a patch; null if nothing.
    std::shared_ptr<const Eigen::Matrix3Xd> sway;
    // Inherited from the nodes above:
    Vec3 alignedScale = Vec3::Ones(); ///< Scale that applies along its own axes; see InheritScale.
    double opacity = 1;
    bool visible = true;
    bool hidden = false;
    bool renders = true;
    int matte = -1; ///< The index of the matte that it is part of. It is then not drawn itself.

    /// Whether the editor draws it.
    [[nodiscard]] bool isShown() const { return visible && !hidden; }
    [[nodiscard]] Vec3 origin() const { return world.translation(); }
    /// The node's rigging or, if it has none, one with its keyed position and rotation.
    [[nodiscard]] Rigging rigged() const;
    /// Its own scale, with any that it inherits along its own axes.
    [[nodiscard]] Vec3 wholeScale() const { return values.vector(Property::Scale).cwiseProduct(alignedScale); }
    /// The factors of its world matrix that follow its rotation: the post-rotation and wholeScale().
    [[nodiscard]] Mat3 stretch() const { return values.postRotation().toRotationMatrix() * wholeScale().asDiagonal(); }
    /// Null unless it is the tip of an IK chain.
    [[nodiscard]] const Reach* reach() const { return rigging && rigging->reach ? &*rigging->reach : nullptr; }
};

/// A time, and the frame at which its steps and cuts are read. They differ only in a shutter sample.
struct KeyTime {
    double time = 0;
    double exposed = 0;
};

/// The whole scene at one time.
struct Pose {
    std::shared_ptr<const Document> document;
    double frame = 0;
    /// The frame at which steps and cuts are read. It differs from `frame` only in a shutter sample.
    double exposed = 0;
    Vec3 rootMotion = Vec3::Zero(); ///< The cycle's root motion since the clip's start, in world space.
    PropertyValues scene{Owner::Scene};
    std::vector<NodePose> nodes;              ///< In the document's order.
    std::shared_ptr<const PoseLayout> layout; ///< Set while the pose's static nodes and values still match this layout.
    std::vector<PropertyValues> materials;    ///< In the document's order.

    KeyTime warpedTime; ///< `frame` and `exposed`, through the clip's time warp.
    /// By node index, the world-space moves that flights and springs have given nodes, beyond their parents' moves.
    std::vector<std::pair<int, Affine>> corrections;
    std::shared_ptr<const Past> past; ///< Null unless a node has a smear.

    /// The time at which the node's keys are read in this clip.
    [[nodiscard]] KeyTime keyTime(const Clip& clip, NodeId node) const
    {
        return warpedTime.time != frame && clip.isWarped({node}) ? warpedTime : KeyTime{frame, exposed};
    }
    /// The values of the address's owner: a node, a material or the scene.
    [[nodiscard]] const PropertyValues& valuesOf(const Address& address) const;
    [[nodiscard]] const NodePose& of(NodeId id) const { return nodes.at(document->indexOf(id)); }
    /// The parent's world matrix.
    [[nodiscard]] Affine hierarchyWorld(const NodePose& node) const;
    /// As hierarchyWorld(), unless a path constraint or a parent constraint replaces the parent.
    [[nodiscard]] Affine parentWorld(const NodePose& node) const;
    /// The linear maps to world space from the spaces of the node's position and of its rotation.
    [[nodiscard]] Mat3 positionSpace(const NodePose& node) const;
    [[nodiscard]] Mat3 rotationSpace(const NodePose& node) const;
    /// The node's rotation in world space, ignoring its own scale.
    [[nodiscard]] Quat worldTurn(const NodePose& node) const;
    /// The node's own rotation that gives it this worldTurn().
    [[nodiscard]] Quat rotationFor(const NodePose& node, const Quat& turn) const;
    /// The node that a property of this one names, or null.
    [[nodiscard]] const NodePose* linked(const NodePose& node, Property link) const;
    /// Gives a node the world matrix that follows from its parent's and its own values.
    void place(NodePose& node) const;
    /// Gives a node its rigging, and the world matrix that follows from it.
    void rig(NodePose& node, const Rigging& rigging) const;
    /// Moves a node in world space, by moving what stands for its parent. Its children are not placed again.
    void carry(NodePose& node, const Affine& move) const;
    /// The scene's chosen camera, or else its first camera, or else null.
    [[nodiscard]] const NodePose* camera() const;
};

} // namespace keyarc
