#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// A problem with one IK chain over a range of frames.
struct ReachMark {
    /// Jumps means that IK restarts from another pose, and Unmatched that FK and IK differ at a switch. Both are pops.
    enum Kind { FallsShort, Jumps, Unmatched } kind = FallsShort;
    NodeId tip = noNode;
    FrameRange frames; ///< A single instant for Jumps and Unmatched.
};

/// Looks through a clip, a frame at a time, for targets that are not reached and for jumps.
class ReachScan {
public:
    ReachScan(const Document& document, int clip);

    [[nodiscard]] bool isDone() const { return m_tips.empty() || (m_step > m_steps && m_switches.empty()); }
    void advance();
    [[nodiscard]] const std::vector<ReachMark>& marks() const { return m_marks; }

private:
    void findJump(NodeId tip, Pose before, Pose after);
    void checkSwitch(NodeId tip, double frame);

    std::vector<NodeId> m_tips;
    Evaluator m_evaluator;
    std::vector<std::pair<NodeId, double>> m_switches; ///< The tip and frame of each IK/FK switch still to check.
    int m_steps;
    int m_step = 0;
    Pose m_last;
    std::vector<ReachMark> m_marks;
};

} // namespace keyarc
