#pragma once

#include "core/curve/KeyList.h"
#include "core/curve/Segment.h"

namespace keyarc {

/// Keys, and what happens outside them. The functions below need at least one key.
struct Curve {
    KeyList keys;
    Extrapolation before = Extrapolation::Constant;
    Extrapolation after = Extrapolation::Constant;

    [[nodiscard]] CurveKind kind() const { return keys.kind(); }
    /// Whether the end keys are neighbours across a seam.
    [[nodiscard]] bool wraps() const;
    bool operator==(const Curve&) const = default;
};

/// Rotations come back with unit length.
[[nodiscard]] Value evaluate(const Curve& curve, double frame);

/// The frame between the end keys whose value `frame` repeats or, where the curve does not repeat, `frame` itself.
[[nodiscard]] double repeatedFrame(const Curve& curve, double frame);

/// Constant between the end keys.
[[nodiscard]] Extrapolation extrapolationAt(const Curve& curve, double frame);
/// How many whole spans of the keys, of which there must be two, lie between the first and `frame`.
[[nodiscard]] double cyclesAt(const KeyList& keys, double frame);
/// `value` with what the keys gain from first to last added so many times.
[[nodiscard]] Value offsetByCycles(const KeyList& keys, const Value& value, double cycles);

/// A key's handle as its tangent type shapes it, before unfolding.
[[nodiscard]] Handle handleAt(const Curve& curve, int index, Side side);

/// The segment that leaves key `index`, which is not the last.
[[nodiscard]] Segment segmentAt(const Curve& curve, int index);

} // namespace keyarc
