#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"

#include <functional>

namespace keyarc {

/// Moves some nodes of a finished pose in world space, with all that depends on them. A descendant goes along rigidly,
/// so that it keeps its pose and its IK is not solved again. A constrained node is placed afresh.
class Carriage {
public:
    Carriage() = default;
    /// `order` is that of `links`. `tops` are the nodes that get moves of their own.
    Carriage(const Document& document, const Links& links, std::span<const int> order, std::span<const NodeId> tops);

    /// `moves` has, for each top, the rigid move from where the pose has it now. `placeAgain` takes a node's index.
    void apply(Pose& pose, std::span<const Affine> moves, const std::function<void(int)>& placeAgain) const;

private:
    struct Step {
        int node = 0;          ///< An index into Pose::nodes.
        int above = -1;        ///< The step whose move it inherits.
        int top = -1;          ///< An index into the moves.
        bool replaced = false; ///< It is placed again.
        bool fresh = false;    ///< That, or the first joint of its IK chain places it again.
    };

    std::vector<Step> m_steps;
};

/// A rotation about a point that then goes to `to`.
[[nodiscard]] inline Affine turnedAbout(const Quat& turn, const Vec3& point, const Vec3& to)
{
    Affine move(turn);
    move.translation() = to - move.linear() * point;
    return move;
}

} // namespace keyarc
