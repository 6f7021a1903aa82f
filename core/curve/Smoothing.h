#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

/// The curve's Gaussian-weighted mean within `radius` frames of key `index`, with a deviation of a third of that.
/// The window narrows evenly so as to stay inside `span`, so its ends stay put and a straight line is unchanged.
[[nodiscard]] Value smoothedValue(const Curve& curve, int index, double radius, const Vec2& span);

} // namespace keyarc
