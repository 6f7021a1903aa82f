#pragma once

#include "core/curve/Fitting.h"

namespace keyarc {

/// How far a scalar may fall below (x, negative) and rise above (y) its old value at a frame.
using Leeway = std::function<Vec2(double frame)>;

/// The curve's keys, with as many removed between `first` and `last` as it can while every frame stays within
/// `tolerance`, and within `leeway` if one is given. The remaining keys keep their values, and get handles fitted by
/// least squares.
[[nodiscard]] Fit reduceKeys(const Curve& curve, int first, int last, double tolerance, const Leeway& leeway = {});

} // namespace keyarc
