#pragma once

#include "core/eval/physics/Carriage.h"
#include "core/geometry/Capsule.h"

namespace keyarc {

/// The sprung joints of one skeleton, which are simulated together, and the colliders that they may hit.
struct SpringSet {
    struct Joint {
        NodeId node = noNode;
        NodeId child = noNode;   ///< Its first.
        Vec3 tip = Vec3::Zero(); ///< The end of the bone in its own space, where it has no child.
        int above = -1;          ///< The nearest of these joints that it hangs from.
        double leastCosine = -1; ///< Of the angle from its keyed direction.
    };
    /// What the springs react to at one time: the pose before any of them has moved it, in world space.
    struct Drive {
        struct Place {
            Vec3 origin;
            Vec3 tip;
            double amount = 0;
            double radius = 0;
            double leastCosine = -1;
            bool collides = false;
        };

        std::vector<Place> bones;
        std::vector<Capsule> capsules;
        double floor = 0;
        Vec3 wind = Vec3::Zero(); ///< Units a second.
        bool flat = false;        ///< The scene is 2D, and depth has been left out.
    };

    [[nodiscard]] std::vector<NodeId> tops() const;
    /// The nodes whose motion decides that of the springs.
    [[nodiscard]] std::vector<NodeId> sources() const;
    [[nodiscard]] Drive driveOf(const Pose& pose) const;

    std::vector<Joint> joints; ///< Each after those above it.
    std::vector<NodeId> colliders;
    Carriage carriage; ///< Set only in a PoseLayout.
};

/// Whether the node turns on a spring at any time in the clip. A control grid's spring moves its points instead.
[[nodiscard]] bool isSprung(const Document& document, const Clip& clip, const Node& node);
[[nodiscard]] std::vector<SpringSet> springSetsOf(const Document& document, const Clip& clip);
/// The end of a sprung node's bone, in its own space, when it has no child.
[[nodiscard]] Vec3 leafTipOf(const Node& node);
/// In world space. The node must have one.
[[nodiscard]] Capsule colliderOf(const NodePose& node);

} // namespace keyarc
