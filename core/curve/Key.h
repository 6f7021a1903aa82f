#pragma once

#include "core/curve/Easing.h"

#include <array>
#include <cstdint>
#include <optional>

namespace keyarc {

/// The type of a curve's values. Vector curves, of up to four numbers, are only temporary; a document keys each
/// component separately.
enum class CurveKind : std::uint8_t { Scalar, Vector, Rotation };

constexpr int widthOf(CurveKind kind)
{
    return kind == CurveKind::Scalar ? 1 : 4;
}

/// A number in x, or a quaternion as (x, y, z, w). Unused components are zero.
using Value = Vec4;

inline Value scalarValue(double number)
{
    return {number, 0, 0, 0};
}

inline Value vectorValue(const Vec3& vector)
{
    return {vector.x(), vector.y(), vector.z(), 0};
}

/// Normalises, since rotation keys are stored with whatever length their source gave them.
inline Quat toQuat(const Value& value)
{
    return value.squaredNorm() > 0 ? Quat(value.normalized()) : Quat::Identity();
}

enum class Interpolation : std::uint8_t { Spline, Linear, Step, Hermite, Ease };
enum class Tangent : std::uint8_t { Auto, CatmullRom, Tcb, Free, Flat, Linear, Contact };
enum class Extrapolation : std::uint8_t { Constant, Linear, Cycle, CycleOffset, Oscillate };
enum class Side : std::uint8_t { In, Out };

/// A Bézier control point, relative to its key.
struct Handle {
    double frames = 0;
    /// On a rotation: a rotation vector in the key's own axes, in degrees. Its w, which only Hermite segments
    /// read, is the relative change in the quaternion's length.
    Value value = Value::Zero();

    [[nodiscard]] Handle scaled(double factor) const { return {frames * factor, value * factor}; }
    bool operator==(const Handle&) const = default;
};

/// A key's interpolation and tangent settings: everything but its frame and value.
struct KeyShape {
    Interpolation interpolation = Interpolation::Spline; ///< Of the segment that leaves the key.
    Tangent tangent = Tangent::Auto;
    bool broken = false;         ///< Dragging one free handle leaves the other alone.
    std::array<double, 3> tcb{}; ///< Tension, continuity and bias, each -1 to 1.
    Handle in;                   ///< Read only where the tangent is Free.
    Handle out;
    bool weighted = true;       ///< Otherwise a free handle keeps only its slope, and spans a third of its segment.
    Easing easing;              ///< Read only where the interpolation is Ease.
    Vec3 angles = Vec3::Zero(); ///< On a rotation, Euler angles that were typed for it, if any.

    /// On a Progress key that is anchored, the route parameter of the point that the key stays on while the route is
    /// reshaped.
    std::optional<double> anchor;
    /// On a TCB key: both chords count equally, whatever their lengths, and an end key has only its one, as in FBX.
    bool uniform = false;

    /// Resets the fields that the interpolation and the tangent type do not use.
    void tidy()
    {
        if (tangent != Tangent::Free) {
            in = out = {};
            broken = false;
            weighted = true;
        }
        uniform = uniform && tangent == Tangent::Tcb;
        if (interpolation != Interpolation::Ease) {
            easing = {};
        }
    }

    [[nodiscard]] Handle& handle(Side side) { return side == Side::In ? in : out; }
    [[nodiscard]] const Handle& handle(Side side) const { return side == Side::In ? in : out; }
    bool operator==(const KeyShape&) const = default;
};

struct Key {
    double frame = 0;
    Value value = Value::Zero();
    KeyShape shape;

    bool operator==(const Key&) const = default;
};

/// Frames closer than this are the same frame.
constexpr double frameTolerance = 1e-6;

constexpr bool isCurved(Interpolation interpolation)
{
    return interpolation == Interpolation::Spline || interpolation == Interpolation::Hermite;
}

constexpr Side opposite(Side side)
{
    return side == Side::In ? Side::Out : Side::In;
}

} // namespace keyarc
