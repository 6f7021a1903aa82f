#pragma once

#include "core/curve/Key.h"

namespace keyarc {

/// The change that takes `from` to `to`: a difference, or on rotations the short way round as a handle's value.
[[nodiscard]] Value difference(CurveKind kind, const Value& from, const Value& to);
/// `from` after such a change.
[[nodiscard]] Value advanced(CurveKind kind, const Value& from, const Value& change);

/// The Hermite handle value that moves the quaternion `key` by `offset`, component by component, and its inverse.
[[nodiscard]] Value hermiteHandle(const Value& key, const Value& offset);
[[nodiscard]] Value hermiteOffset(const Value& key, const Value& handle);

/// The stretch of a curve between two neighbouring keys, with its handles worked out.
struct Segment {
    CurveKind kind = CurveKind::Scalar;
    Interpolation interpolation = Interpolation::Linear;
    double start = 0; ///< Frames.
    double end = 1;
    Value from = Value::Zero();
    Value to = Value::Zero();
    Handle out; ///< Leaves `from`.
    Handle in;  ///< Arrives at `to`.
    Easing easing;

    /// Shortens both handles in proportion, keeping their slopes, until time no longer runs backwards.
    void unfold();

    /// `frame` is in start..end. A step holds `from` throughout.
    [[nodiscard]] Value at(double frame) const;
    /// On a rotation, the Hermite cubic before it is normalised.
    [[nodiscard]] Value hermiteAt(double frame) const;
    /// Whether it is a cubic in time itself, before any normalising.
    [[nodiscard]] bool isCubic() const;
    /// Of a step, a line or a Bézier curve: a column for each power of the parameter.
    [[nodiscard]] Mat4 powers() const;
    /// The change that the whole of an eased segment's preset makes.
    [[nodiscard]] Value swing() const;
    /// The Bézier parameter, 0 to 1, at which the segment passes `frame`.
    [[nodiscard]] double parameterAt(double frame) const;
    /// Change per frame where the segment leaves (Out) or arrives (In).
    [[nodiscard]] Value slope(Side side) const;
};

} // namespace keyarc
