#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

/// The curve's Gaussian-weighted mean within `radius` frames of key `index`; the standard deviation is a third of the
/// radius. The window narrows symmetrically to stay inside the frames `span`, so keys at the ends of the span do not
/// move and a straight line is unchanged.
[[nodiscard]] Value smoothedValue(const Curve& curve, int index, double radius, const Vec2& span);

} // namespace keyarc
