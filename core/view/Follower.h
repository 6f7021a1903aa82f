#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// Where a travelling character is, for a view that goes along with it. The path is level and smoothed, so that the
/// view does not sway or bob with each step.
class Follower {
public:
    /// Follows the skeletons that the nodes belong to or are skinned to, and all else below them. Without nodes, it
    /// follows the whole scene.
    Follower(std::shared_ptr<const Evaluator> evaluator, std::span<const NodeId> nodes);

    /// In world space, with Y at 0. It is exact for steady motion, up to the ends of the clip.
    [[nodiscard]] Vec3 at(double frame);
    [[nodiscard]] const Evaluator& evaluator() const { return *m_evaluator; }
    /// As they were given.
    [[nodiscard]] const std::vector<NodeId>& subjects() const { return m_subjects; }

private:
    [[nodiscard]] Vec3 centreAt(double frame);

    std::shared_ptr<const Evaluator> m_evaluator;
    std::vector<NodeId> m_subjects;
    std::vector<NodeId> m_nodes;      ///< Those whose origins are averaged.
    std::map<double, Vec3> m_centres; ///< By frame.
};

} // namespace keyarc
