#pragma once

#include "core/eval/physics/Carriage.h"
#include "core/scene/Body.h"

namespace keyarc {

/// A branch that has flights in a clip, and what goes with it.
struct Flier {
    /// A limb that may keep its tip in place while the body is eased into a flight.
    struct Prop {
        std::array<NodeId, 3> joints{}; ///< Its top, the joint that bends, and its tip.
        bool leg = false;               ///< A humanoid's leg always stays.
    };
    /// An IK target or a pole.
    struct Control {
        NodeId node = noNode;
        NodeId tip = noNode;
        int prop = -1; ///< The one that it stays with.
    };

    Flier(const Document& document, const Clip& clip, const Links& links, const Flight& flight);

    /// The nodes that it moves itself: the flight's, then the controls, then the joints of the props.
    [[nodiscard]] std::vector<NodeId> tops() const;
    /// The nodes whose keyed motion decides its flights.
    [[nodiscard]] std::vector<NodeId> sources() const;
    /// How firmly, from 0 to 1, the prop's tip stays where it is keyed during an ease.
    [[nodiscard]] double footingOf(const Pose& pose, const Prop& prop) const;
    /// The move of each of tops() when the body is given this one. `grounded` is true during the eases.
    [[nodiscard]] std::vector<Affine> movesFor(const Pose& pose, const Affine& move, bool grounded) const;

    NodeId node = noNode;
    std::shared_ptr<const Body> body;
    std::vector<Prop> props;
    std::vector<Control> controls;
    Carriage carriage; ///< Set only in a PoseLayout.
};

/// One for each node that has a linked flight in the clip.
[[nodiscard]] std::vector<Flier> fliersOf(const Document& document, const Clip& clip, const Links& links);

/// The nodes that the clip's flights move themselves.
[[nodiscard]] std::set<NodeId> flownNodesOf(const Document& document, const Clip& clip);

/// In world space.
[[nodiscard]] Vec3 centreOfMass(const Pose& pose, const Body& body);

} // namespace keyarc
