#pragma once

#include <vector>

namespace keyarc {

/// Learns what each of several levels of detail costs to draw, the finest first, and picks one to suit the time at
/// hand.
class Pace {
public:
    /// Until it has been measured, `first` is taken to be right.
    explicit Pace(int levels = 1, int first = 0);

    /// The finest that fits or, if none does, the finest that is nearly as quick as any.
    [[nodiscard]] int levelFor(double milliseconds) const;
    void record(int level, double milliseconds);

private:
    std::vector<double> m_costs; ///< Zero until measured.
    int m_last;
    bool m_warm = false; ///< The first picture at a level also pays for its buffers and shaders.
};

} // namespace keyarc
