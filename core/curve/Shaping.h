#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

/// The curve with `value` keyed at `frame`. An existing key keeps its shape; a new one interpolates like its neighbour.
[[nodiscard]] Curve withValue(Curve curve, double frame, Value value);

[[nodiscard]] bool isInLine(const Handle& in, const Handle& out);

/// Key `index` converted to free, weighted handles, placed where its tangent type now puts them.
[[nodiscard]] Key freedKey(const Curve& curve, int index);

/// Key `index` with one handle moved and, unless the key is broken, the other in line with it.
[[nodiscard]] Key keyWithHandle(const Curve& curve, int index, Side side, Handle handle);

/// Whether the handle shapes a segment, and so is worth showing.
[[nodiscard]] bool isHandleUsed(const Curve& curve, int index, Side side);

/// Inserts a key at repeatedFrame(frame) without changing the motion. Neighbours get free handles where necessary.
/// A spherical spline cannot be cut exactly, so a long one may gain further keys to stay within 0.05°.
[[nodiscard]] Curve withInsertedKey(const Curve& curve, double frame);

} // namespace keyarc
