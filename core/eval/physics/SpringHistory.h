#pragma once

#include "core/eval/Evaluator.h"
#include "core/eval/physics/SpringSolver.h"

#include <mutex>

namespace keyarc {

/// The lags of a SpringSet on any frame. They never depend on which frames were asked for earlier.
///
/// Steps are a fixed time, whatever the frame rate. A long clip is cut into blocks, each long enough for a swing to die
/// away, and a block is simulated from the start of the one before it, so any frame costs a bounded amount. A cycle is
/// run until it repeats, and what difference is left is faded out over its length.
class SpringHistory {
public:
    struct Problem {
        Document part; ///< An excerpt of the set's sources.
        SpringSet set;

        bool operator==(const Problem& other) const;
    };

    static constexpr long long fewestSteps = 16; ///< That are simulated at a time.

    explicit SpringHistory(Problem problem);

    [[nodiscard]] const Problem& problem() const { return m_problem; }
    /// As SpringSolver::lags(). Before a clip that is no cycle, they are those of its first frame.
    [[nodiscard]] Eigen::Matrix3Xd lagsAt(double frame) const;
    /// Simulates the next few steps that lagsAt() will need. Returns false if it needs none.
    [[nodiscard]] bool advanceToward(double frame) const;
    /// Takes over what was simulated for the document before an edit, as far as that edit cannot have changed it.
    void resumeFrom(const SpringHistory& earlier) const;

private:
    struct Run {
        SpringSolver solver;
        std::vector<Eigen::Matrix3Xd> lags;    ///< By step, from its first.
        std::vector<SpringSolver> checkpoints; ///< The solver at evenly spaced steps, from its first.
    };

    [[nodiscard]] std::vector<SpringSet::Drive> drivesFrom(long long first, long long count) const;
    [[nodiscard]] SpringSolver solverFor(std::span<const SpringSet::Drive> drives) const;
    /// The block whose run gives the lags at `position`, and how far they have faded into the next run's.
    [[nodiscard]] std::pair<long long, double> runAt(double position) const;
    /// From the run that starts with this block. `position` is in steps from the clip's start.
    [[nodiscard]] Eigen::Matrix3Xd lagsInRun(long long block, double position) const;
    [[nodiscard]] std::vector<Eigen::Matrix3Xd> lap() const;

    Problem m_problem;
    double m_stepFrames;
    long long m_blockSteps = 0;
    long long m_lapSteps = 0; ///< Zero unless it loops.
    mutable std::mutex m_mutex;
    mutable std::unique_ptr<const Evaluator> m_keyed;
    mutable std::map<long long, Run> m_runs; ///< By their first block.
    mutable std::vector<Eigen::Matrix3Xd> m_lap;
};

} // namespace keyarc
