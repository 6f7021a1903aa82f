#pragma once

#include "core/base/Error.h"

#include <QJsonObject>
#include <chrono>
#include <functional>
#include <sys/resource.h>

namespace keyarc::bench {

inline void require(bool condition, const QString& failure)
{
    if (!condition) {
        throw Error(failure);
    }
}

inline double secondsFor(const std::function<void()>& run)
{
    const auto start = std::chrono::steady_clock::now();
    run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double rounded(double figure)
{
    return QString::number(figure, 'g', 4).toDouble();
}

/// The best and the worst of the repeats, in seconds times `unit`. `prepare` precedes each, and is not timed.
inline QJsonObject
measure(const std::function<void()>& run, int repeats, double unit = 1, const std::function<void()>& prepare = [] {})
{
    std::vector<double> walls;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        prepare();
        walls.push_back(unit * secondsFor(run));
    }
    return {{"wall", rounded(std::ranges::min(walls))}, {"wall_max", rounded(std::ranges::max(walls))}};
}

inline double peakMiB()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return rounded(static_cast<double>(usage.ru_maxrss) / 1024);
}

} // namespace keyarc::bench
