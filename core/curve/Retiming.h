#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

/// Scales frames about a pivot, and then shifts them.
struct TimeMap {
    double pivot = 0;
    double scale = 1;
    double shift = 0;
    bool wholeFrames = false;

    [[nodiscard]] double operator()(double frame) const;
};

/// Retimes `key`, which is the curve's key `index` or an edited copy of it. `moving` is the ascending frames of all the
/// keys being retimed. Free handles are scaled too, and a negative scale reverses each segment between such keys.
[[nodiscard]] Key retimedKey(Key key, const Curve& curve, int index, const TimeMap& map,
                             std::span<const double> moving);

/// Retimes every key. The map's scale must be positive.
[[nodiscard]] KeyList retimed(const Curve& curve, const TimeMap& map);

} // namespace keyarc
