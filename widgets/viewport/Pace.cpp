#include "widgets/viewport/Pace.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace keyarc {

Pace::Pace(int levels, int first)
    : m_costs(levels)
    , m_last(first)
{
}

int Pace::levelFor(double milliseconds) const
{
    if (m_costs[m_last] == 0) {
        return m_last;
    }
    double least = HUGE_VAL;
    for (int level = 0; level < std::ssize(m_costs); ++level) {
        const double cost = m_costs[level];
        // A finer level must fit with room to spare, or the picture would flicker between two.
        if (cost > 0 && cost <= (level < m_last ? 0.8 : 1) * milliseconds) {
            return level > 0 && m_costs[level - 1] == 0 && 2 * cost < milliseconds ? level - 1 : level;
        }
        if (cost == 0 && level > m_last) {
            return level;
        }
        least = cost > 0 ? std::min(least, cost) : least;
    }
    const auto nearlyQuickest = [&](double cost) { return cost > 0 && cost <= 1.2 * least; };
    return static_cast<int>(std::ranges::find_if(m_costs, nearlyQuickest) - m_costs.begin());
}

void Pace::record(int level, double milliseconds)
{
    const bool same = std::exchange(m_last, level) == level;
    if (!std::exchange(m_warm, true) || !same) {
        return;
    }
    if (m_costs[level] == 0) {
        m_costs[level] = milliseconds;
    }
    // Whatever changes one level's cost is assumed to change all of them in proportion.
    const double drift = std::pow(milliseconds / m_costs[level], 0.3);
    std::ranges::for_each(m_costs, [&](double& cost) { cost *= drift; });
}

} // namespace keyarc
