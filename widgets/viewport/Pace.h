#pragma once

#include <vector>

namespace keyarc {

/// Measures the time that each level of detail takes to draw, and picks a level to fit a time budget. Level 0 is the
/// finest.
class Pace {
public:
    /// Level `first` is used until it has been measured.
    explicit Pace(int levels = 1, int first = 0);

    /// The finest level that fits the budget or, if none does, the finest that is nearly as fast as the fastest.
    [[nodiscard]] int levelFor(double milliseconds) const;
    /// Whether the level is known to take longer than this.
    [[nodiscard]] bool exceeds(int level, double milliseconds) const { return m_costs[level] > milliseconds; }
    void record(int level, double milliseconds);

private:
    std::vector<double> m_costs; ///< Zero until measured.
    int m_last;
    bool m_warm = false; ///< A level's first picture is not measured, since it also builds buffers and shaders.
};

} // namespace keyarc
