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

    /// Whether the nodes' world matrices change by `size` or more in no time at all, within the margin of the frame.
    [[nodiscard]] bool ofNodesNear(double frame, double size);
    /// Likewise for one vertex, whose vanishing counts too. `node` indexes the document's.
    [[nodiscard]] bool ofVertexNear(double frame, double size, int node, Eigen::Index vertex) const;
    /// Whether they change by `size` between the closest keys that can be written. That is a jump to the file, and a
    /// limb makes one as it straightens.
    [[nodiscard]] bool outrunKeysAt(double frame, double size) const;

private:
    const Evaluator& m_evaluator;
    std::map<double, double> m_known; ///< The sizes of the nodes' leaps that were found, by frame.
};

} // namespace keyarc
