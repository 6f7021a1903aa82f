#pragma once

#include "core/curve/Fitting.h"

namespace keyarc {

/// How far a scalar may fall below (x, negative) and rise above (y) its old value at a frame.
using Leeway = std::function<Vec2(double frame)>;

/// The curve's keys, with as few of those between `first` and `last` as keep every frame within `tolerance`, and within
/// `leeway` if one is given. Those that stay keep their values, and get handles fitted by least squares.
[[nodiscard]] Fit reduceKeys(const Curve& curve, int first, int last, double tolerance, const Leeway& leeway = {});

} // namespace keyarc
