#pragma once

#include "core/curve/KeyList.h"
#include "core/curve/Segment.h"

namespace keyarc {

/// Keys, with the extrapolation before and after them. The functions below need at least one key.
struct Curve {
    KeyList keys;
    Extrapolation before = Extrapolation::Constant;
    Extrapolation after = Extrapolation::Constant;

    [[nodiscard]] CurveKind kind() const { return keys.kind(); }
    /// Whether either end cycles, which makes the first and last keys neighbours for computing tangents.
    [[nodiscard]] bool wraps() const;
    bool operator==(const Curve&) const = default;
};

/// Rotations come back with unit length.
[[nodiscard]] Value evaluate(const Curve& curve, double frame);

/// Where the curve cycles or oscillates, maps `frame` into the keyed range. Elsewhere, returns `frame`.
[[nodiscard]] double repeatedFrame(const Curve& curve, double frame);

/// The extrapolation mode that applies at `frame`. Inside the keyed range it is Constant.
[[nodiscard]] Extrapolation extrapolationAt(const Curve& curve, double frame);
/// The number of the cycle that `frame` is in: 0 in the keyed range, and negative before it. Needs at least two keys.
[[nodiscard]] double cyclesAt(const KeyList& keys, double frame);
/// Adds the change from the first key to the last to `value`, `cycles` times.
[[nodiscard]] Value offsetByCycles(const KeyList& keys, const Value& value, double cycles);

/// A key's handle as its tangent type computes it, before Segment::unfold() shortens it.
[[nodiscard]] Handle handleAt(const Curve& curve, int index, Side side);

/// The slope of an Auto key, from the chords on either side of it. Each is a number of frames and a change of value.
[[nodiscard]] double autoSlopeBetween(const Vec2& before, const Vec2& after);

/// The segment that leaves key `index`, which is not the last.
[[nodiscard]] Segment segmentAt(const Curve& curve, int index);

} // namespace keyarc
