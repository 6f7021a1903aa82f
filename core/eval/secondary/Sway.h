#pragma once

#include "core/eval/Evaluator.h"

#include <mutex>

/// What moves the points of a lattice or a patch without keys.
namespace keyarc {

/// How far a point that hangs on a damped spring lags behind its place in a moving box.
///
/// The spring is linear, so one 3×4 matrix gives the lag of every point. Time is cut into blocks, each long enough
/// for a swing to die away to a millionth, and a block is simulated from rest at the start of the one before it.
/// Any frame then costs a bounded amount, and never depends on which frames were asked for earlier.
class Spring {
public:
    /// From a place in the box, with a fourth component of 1, to its lag in world space.
    using Lag = Eigen::Matrix<double, 3, 4>;

    Spring(const Document& document, int clip, const NodePose& fixed);
    /// Zero up to the clip's start, unless the clip is a cycle, which has always been running.
    [[nodiscard]] Lag lagAt(double frame) const;

private:
    using State = Eigen::Matrix<double, 2, 12>; ///< The lag, over its rate of change a frame.
    struct Run {
        std::vector<State> states; ///< Just after the start of each step.
        Lag place;                 ///< The box at the end of the last step.
        Lag velocity;              ///< Over that step.
    };

    [[nodiscard]] Lag placeAt(std::int64_t step) const;
    /// What so many frames of free swinging do to a state.
    [[nodiscard]] Eigen::Matrix2d swing(double frames) const;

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
