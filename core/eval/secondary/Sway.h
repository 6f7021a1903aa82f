#pragma once

#include "core/eval/Evaluator.h"

#include <mutex>

/// Waves and springs, which move the control points of a lattice or a patch without keys.
namespace keyarc {

/// How far a point that hangs on a damped spring lags behind its place in a moving box.
///
/// The spring is linear in the box's motion, so one 3×4 matrix gives the lag of every point. It is integrated exactly
/// over quarter frames, and cached for the life of its Evaluator. Time is cut into blocks, each long enough for an
/// oscillation to decay to a millionth, and a block is simulated from rest at the start of the one before it. Any frame
/// then costs a bounded amount, and never depends on which frames were asked for earlier.
class Spring {
public:
    /// Maps a homogeneous position in the box's space to its lag in world space.
    using Lag = Eigen::Matrix<double, 3, 4>;

    Spring(const Document& document, int clip, const NodePose& fixed);
    /// Zero up to the clip's start, unless the clip is a cycle, which has always been running.
    [[nodiscard]] Lag lagAt(double frame) const;

private:
    using State = Eigen::Matrix<double, 2, 12>; ///< Row 0 is the lag, and row 1 its change per frame.
    struct Run {
        std::vector<State> states; ///< Just after the start of each step.
        Lag place;                 ///< The box at the end of the last step.
        Lag velocity;              ///< Over that step.
    };

    [[nodiscard]] Lag placeAt(std::int64_t step) const;

    Evaluator m_motion;
    NodeId m_node;
    double m_pulsation; ///< Radians a frame.
    double m_damping;
    std::int64_t m_blockSteps;
    mutable std::mutex m_mutex;
    mutable std::map<std::int64_t, Run> m_runs; ///< By their first step.
};

[[nodiscard]] bool isWaving(const PropertyValues& values);

/// What the node's wave and its spring, if it has one, add to each point, in the box's space.
[[nodiscard]] Eigen::Matrix3Xd swayOf(const NodePose& node, double frame, const Spring* spring);

} // namespace keyarc
