#pragma once

#include <algorithm>
#include <cmath>

namespace keyarc {

/// The Catmull-Rom spline through the values `at(index)`, which lie at whole positions. It reads one sample before
/// the position, and two after.
template <class Vector>
[[nodiscard]] Vector throughSamples(double position, const auto& at)
{
    const auto index = static_cast<long long>(std::floor(position));
    const double t = position - std::floor(position);
    const Vector before = at(index - 1);
    const Vector from = at(index);
    const Vector to = at(index + 1);
    const Vector after = at(index + 2);
    return from
        + t / 2 * (to - before + t * (2 * before - 5 * from + 4 * to - after + t * (3 * (from - to) + after - before)));
}

/// 0 up to 0 and 1 from 1 on, with no jump in slope.
[[nodiscard]] constexpr double smoothStep(double t)
{
    t = std::clamp(t, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

} // namespace keyarc
