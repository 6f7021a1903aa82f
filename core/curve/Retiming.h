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

/// `key`, which stands for key `index`, where the map puts it. `moving` is the ascending frames of all the keys that
/// are mapped. Free handles follow, and a negative scale plays each segment between such keys backwards.
[[nodiscard]] Key retimedKey(Key key, const Curve& curve, int index, const TimeMap& map,
                             std::span<const double> moving);

/// Every key, under a map with a positive scale.
[[nodiscard]] KeyList retimed(const Curve& curve, const TimeMap& map);

} // namespace keyarc
