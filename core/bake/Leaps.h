#pragma once

#include "core/eval/Evaluator.h"

#include <map>

namespace keyarc {

/// Frames on either side of a jump in which an export need not follow it.
constexpr double jumpMargin = 0.01;

/// Tells true jumps in a motion from changes that are only steep. The evaluator must outlive it.
class Leaps {
public:
    explicit Leaps(const Evaluator& evaluator)
        : m_evaluator(evaluator)
    {
    }

    /// Whether the nodes' world matrices have a discontinuity of `size` or more within jumpMargin of the frame.
    [[nodiscard]] bool ofNodesNear(double frame, double size);
    /// The same test for one vertex, which also counts as jumping if it vanishes. `node` indexes the document's nodes.
    [[nodiscard]] bool ofVertexNear(double frame, double size, int node, Eigen::Index vertex) const;
    /// Whether a world matrix changes by `size` between the closest keys that can be written. The file cannot tell that
    /// from a jump. It happens as an IK limb straightens.
    [[nodiscard]] bool outrunKeysAt(double frame, double size) const;

private:
    const Evaluator& m_evaluator;
    std::map<double, double> m_known; ///< The sizes of the jumps that ofNodesNear() has found, by frame.
};

} // namespace keyarc
