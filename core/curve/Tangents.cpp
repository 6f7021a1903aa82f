#include "core/curve/Curve.h"
#include "core/geometry/Rotation.h"

namespace keyarc {
namespace {

struct Chord {
    double frames = 0; ///< Zero where there is no neighbour.
    Value slope = Value::Zero();
};

Chord chordBeside(const Curve& curve, int index, Side side)
{
    const KeyList& keys = curve.keys;
    const int segments = keys.size() - 1;
    int first = side == Side::In ? index - 1 : index;
    if (first < 0 || first >= segments) {
        if (segments == 0 || !curve.wraps()) {
            return {};
        }
        first = (first + segments) % segments;
    }
    const double frames = keys.frame(first + 1) - keys.frame(first);
    return {frames, difference(keys.kind(), keys.value(first), keys.value(first + 1)) / frames};
}

/// Kochanek and Bartels 1984, weighted for uneven spacing.
Value tcbSlope(const Chord& before, const Chord& after, const std::array<double, 3>& tcb, Side side)
{
    const auto [tension, continuity, bias] = tcb;
    const double corner = side == Side::In ? -continuity : continuity;
    return (1 - tension)
        * ((1 + corner) * (1 + bias) * after.frames * before.slope
           + (1 - corner) * (1 - bias) * before.frames * after.slope)
        / (before.frames + after.frames);
}

Value uniformTcbSlope(const Chord& before, const Chord& after, const std::array<double, 3>& tcb, Side side)
{
    return tcbSlope({1, before.slope}, {1, after.slope}, tcb, side) * (before.frames > 0 && after.frames > 0 ? 1 : 2);
}

/// The Catmull-Rom slope, limited to three times the gentler chord's to prevent overshoot (Fritsch and Carlson 1980).
Value autoSlope(const Chord& before, const Chord& after)
{
    const Value limit = 3 * before.slope.cwiseAbs().cwiseMin(after.slope.cwiseAbs());
    const Value slope = tcbSlope(before, after, {}, Side::Out).cwiseMin(limit).cwiseMax(-limit);
    return (before.slope.array() * after.slope.array() > 0).select(slope, 0.0);
}

bool isNaturalEnd(const Curve& curve, int index)
{
    const KeyShape& style = curve.keys.style(index);
    return ((style.tangent == Tangent::Tcb && !style.uniform) || style.tangent == Tangent::CatmullRom) && !curve.wraps()
        && (index == 0 || index == curve.keys.size() - 1);
}

/// The inner handle of an open end: half-way to the other inner control point, for zero acceleration.
Handle naturalHandle(const Curve& curve, int index, Side inward)
{
    const KeyList& keys = curve.keys;
    const int neighbour = inward == Side::Out ? index + 1 : index - 1;
    const Handle chord{keys.frame(neighbour) - keys.frame(index),
                       difference(keys.kind(), keys.value(index), keys.value(neighbour))};
    if (isNaturalEnd(curve, neighbour)) {
        return chord.scaled(1.0 / 3);
    }
    const Handle other = handleAt(curve, neighbour, opposite(inward));
    const Value reach = keys.kind() == CurveKind::Rotation
        ? vectorValue(
              toRotationVector(fromRotationVector(chord.value.head<3>()) * fromRotationVector(other.value.head<3>())))
        : Value(chord.value + other.value);
    return Handle{chord.frames + other.frames, reach}.scaled(0.5);
}

/// The slope that makes the segment a parabola, whose two end slopes average to the slope of its chord.
Value contactSlope(const Curve& curve, int index, Side side, const Chord& chord)
{
    const int neighbour = side == Side::Out ? index + 1 : index - 1;
    if (neighbour < 0 || neighbour == curve.keys.size() || isNaturalEnd(curve, neighbour)
        || curve.keys.style(neighbour).tangent == Tangent::Contact) {
        return chord.slope;
    }
    const Handle other = handleAt(curve, neighbour, opposite(side));
    const Value slope =
        std::abs(other.frames) > 1e-12 ? Value(2 * chord.slope - other.value / other.frames) : chord.slope;
    // An Auto key never overshoots, so next to a steep one the slope is zero and the curve does not pass the contact.
    const bool sinks = curve.keys.style(neighbour).tangent == Tangent::Auto && slope.dot(chord.slope) < 0;
    return sinks ? Value(Value::Zero()) : slope;
}

Value slopeAt(const Curve& curve, int index, Side side, const Chord& before, const Chord& after)
{
    const KeyShape& shape = curve.keys.style(index);
    const Chord& own = side == Side::In ? before : after;
    switch (shape.tangent) {
    case Tangent::Auto: return autoSlope(before, after);
    case Tangent::CatmullRom: return tcbSlope(before, after, {}, side);
    case Tangent::Tcb:
        return shape.uniform ? uniformTcbSlope(before, after, shape.tcb, side)
                             : tcbSlope(before, after, shape.tcb, side);
    case Tangent::Linear: return own.frames > 0 ? own.slope : Value(before.slope + after.slope);
    case Tangent::Contact: return contactSlope(curve, index, side, own);
    case Tangent::Free:
    case Tangent::Flat: break;
    }
    const Handle handle = curve.keys.handle(index, side);
    return shape.tangent == Tangent::Free && std::abs(handle.frames) > 1e-12 ? Value(handle.value / handle.frames)
                                                                             : Value::Zero();
}

} // namespace

double autoSlopeBetween(const Vec2& before, const Vec2& after)
{
    return autoSlope({before.x(), scalarValue(before.y() / before.x())},
                     {after.x(), scalarValue(after.y() / after.x())})
        .x();
}

Handle handleAt(const Curve& curve, int index, Side side)
{
    const KeyShape& shape = curve.keys.style(index);
    if (shape.tangent == Tangent::Free && (shape.weighted || curve.keys.size() == 1)) {
        return curve.keys.handle(index, side);
    }
    const double direction = side == Side::In ? -1 : 1;
    if (curve.keys.size() == 1) {
        return {direction};
    }
    if (isNaturalEnd(curve, index)) {
        const Side inward = index == 0 ? Side::Out : Side::In;
        return naturalHandle(curve, index, inward).scaled(side == inward ? 1 : -1);
    }
    const Chord before = chordBeside(curve, index, Side::In);
    const Chord after = chordBeside(curve, index, Side::Out);
    const double own = side == Side::In ? before.frames : after.frames;
    const Value slope = slopeAt(curve, index, side, before, after);
    return Handle{1, slope}.scaled(direction * (own > 0 ? own : before.frames + after.frames) / 3);
}

} // namespace keyarc
