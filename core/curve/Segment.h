#pragma once

#include "core/curve/Key.h"

namespace keyarc {

/// The change from `from` to `to`. For rotations it is the shorter arc, as a rotation vector in degrees in the axes of
/// `from`, like a handle's value.
[[nodiscard]] Value difference(CurveKind kind, const Value& from, const Value& to);
/// The inverse of difference(): applies `change` to `from`.
[[nodiscard]] Value advanced(CurveKind kind, const Value& from, const Value& change);

/// Convert between a Hermite handle's value and the component-wise `offset` that it adds to the quaternion `key`.
[[nodiscard]] Value hermiteHandle(const Value& key, const Value& offset);
[[nodiscard]] Value hermiteOffset(const Value& key, const Value& handle);

/// The part of a curve between two neighbouring keys, with its handles computed.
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
    /// Whether the value, before any normalising, is a cubic polynomial of time and not only of the Bézier parameter.
    [[nodiscard]] bool isCubic() const;
    /// Polynomial coefficients, with a column for each power of the parameter. Only for steps, lines and Bézier curves.
    [[nodiscard]] Mat4 powers() const;
    /// On an eased segment, the change in value over the whole preset; see Easing::swing.
    [[nodiscard]] Value swing() const;
    /// The Bézier parameter, 0 to 1, at which the segment passes `frame`.
    [[nodiscard]] double parameterAt(double frame) const;
    /// Change per frame where the segment leaves (Out) or arrives (In).
    [[nodiscard]] Value slope(Side side) const;
};

} // namespace keyarc
