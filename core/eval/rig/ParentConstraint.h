#pragma once

#include "core/eval/Pose.h"
#include "core/eval/Track.h"

#include <functional>

namespace keyarc {

/// A node's keyed changes of parent. The offset that hides each change is worked out from the motion, and never stored,
/// so no later edit can bring a jump back.
class ParentConstraint {
public:
    ParentConstraint(const Document& document, const Clip& clip, NodeId node);

    /// Finds the offsets. `poseAt` must place the holders rightly, and may call place().
    void anchor(const std::function<Pose(double frame)>& poseAt);
    void place(const Pose& pose, NodePose& node) const;

private:
    struct Span {
        double start;
        NodeId holder;
        Affine offset = Affine::Identity(); ///< The holder's world times this takes the parent's place.
    };

    [[nodiscard]] Affine worldOf(const Pose& pose, NodeId holder) const;

    NodeId m_node;
    std::optional<Track> m_track;
    std::vector<Span> m_spans; ///< Never empty.
};

} // namespace keyarc
