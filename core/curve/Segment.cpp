#include "core/curve/Segment.h"

#include "core/geometry/Rotation.h"

#include <algorithm>

namespace keyarc {
namespace {

/// Written from `a`, so that a hold stays exactly level.
template <class T>
T bezier(const T& a, const T& b, const T& c, const T& d, double t)
{
    const double s = 1 - t;
    return a + (3 * s * s * t) * (b - a) + (3 * s * t * t) * (c - a) + (t * t * t) * (d - a);
}

/// De Casteljau's construction with slerps (Shoemake 1985).
Quat sphericalBezier(std::array<Quat, 4> points, double t)
{
    for (int count = 3; count > 0; --count) {
        for (int i = 0; i < count; ++i) {
            points[i] = slerp(points[i], points[i + 1], t);
        }
    }
    return points[0];
}

} // namespace

Value difference(CurveKind kind, const Value& from, const Value& to)
{
    if (kind != CurveKind::Rotation) {
        return to - from;
    }
    // Signs are compared before normalising, whose rounding could tip keys that are half a turn apart.
    return vectorValue(toRotationVector(toQuat(from).conjugate() * toQuat(from.dot(to) < 0 ? Value(-to) : to)));
}

Value advanced(CurveKind kind, const Value& from, const Value& change)
{
    if (kind != CurveKind::Rotation) {
        return from + change;
    }
    return (toQuat(from) * fromRotationVector(change.head<3>())).coeffs();
}

Value hermiteHandle(const Value& key, const Value& offset)
{
    Value handle = (Quat(key).inverse() * Quat(offset)).coeffs();
    handle.head<3>() *= toDegrees(2);
    return handle;
}

Value hermiteOffset(const Value& key, const Value& handle)
{
    Value relative = handle;
    relative.head<3>() /= toDegrees(2);
    return (Quat(key) * Quat(relative)).coeffs();
}

void Segment::unfold()
{
    out.frames = std::max(out.frames, 0.0);
    in.frames = std::min(in.frames, 0.0);
    if (kind == CurveKind::Rotation && interpolation == Interpolation::Spline) {
        // A handle of a whole turn would wrap round and point backwards.
        for (Handle* handle : {&out, &in}) {
            *handle = handle->scaled(350 / std::max(handle->value.head<3>().norm(), 350.0));
        }
    }
    // Time's derivative has Bernstein coefficients a, 1-a-b and b; it keeps its sign while a + b - sqrt(ab) <= 1.
    const double reach = (out.frames - in.frames - std::sqrt(-out.frames * in.frames)) / (end - start);
    if (reach > 1) {
        out = out.scaled(1 / reach);
        in = in.scaled(1 / reach);
    }
}

double Segment::parameterAt(double frame) const
{
    const double length = end - start;
    const double wanted = std::clamp((frame - start) / length, 0.0, 1.0);
    const double a = out.frames / length;
    const double b = 1 + in.frames / length;
    if (std::abs(3 * a - 1) + std::abs(3 * b - 2) < 1e-14) {
        return wanted;
    }
    // Newton's method, kept inside a shrinking bracket.
    double low = 0;
    double high = 1;
    double t = wanted;
    for (int step = 0; step < 60; ++step) {
        const double miss = bezier(0.0, a, b, 1.0, t) - wanted;
        if (std::abs(miss) < 1e-15) {
            break;
        }
        (miss < 0 ? low : high) = t;
        const double rate = 3 * ((1 - t) * (1 - t) * a + 2 * t * (1 - t) * (b - a) + t * t * (1 - b));
        const double next = t - miss / std::max(rate, 1e-300);
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

Value Segment::at(double frame) const
{
    const bool rotation = kind == CurveKind::Rotation;
    if (interpolation == Interpolation::Step) {
        return rotation ? toQuat(from).coeffs() : from;
    }
    if (interpolation == Interpolation::Linear) {
        return advanced(kind, from, (frame - start) / (end - start) * difference(kind, from, to));
    }
    if (interpolation == Interpolation::Ease) {
        const double share = (frame - start) / (end - start);
        return advanced(kind, from, share * difference(kind, from, to) + easing.departure(share) * swing());
    }
    if (rotation && interpolation == Interpolation::Hermite) {
        return toQuat(hermiteAt(frame)).coeffs();
    }
    const double t = parameterAt(frame);
    if (!rotation) {
        return bezier<Value>(from, from + out.value, to + in.value, to, t);
    }
    const Quat first = toQuat(from);
    const Quat last = alignedWith(toQuat(to), first);
    return sphericalBezier({first, first * fromRotationVector(out.value.head<3>()),
                            last * fromRotationVector(in.value.head<3>()), last},
                           t)
        .coeffs();
}

Value Segment::hermiteAt(double frame) const
{
    return bezier<Value>(from, from + hermiteOffset(from, out.value), to + hermiteOffset(to, in.value), to,
                         parameterAt(frame));
}

Value Segment::swing() const
{
    return easing.isWhole() ? difference(kind, from, to) : vectorValue(easing.swing);
}

Value Segment::slope(Side side) const
{
    if (interpolation == Interpolation::Step) {
        return Value::Zero();
    }
    const Value chord = difference(kind, from, to);
    if (interpolation == Interpolation::Linear) {
        return chord / (end - start);
    }
    if (interpolation == Interpolation::Ease) {
        constexpr double step = 1e-7;
        const double departing = side == Side::Out ? easing.departure(step) : -easing.departure(1 - step);
        return (chord + departing / step * swing()) / (end - start);
    }
    const Handle& own = side == Side::Out ? out : in;
    if (std::abs(own.frames) > 1e-12) {
        return own.value / own.frames;
    }
    // With no handle here, the segment aims at its other control point.
    const Handle other = side == Side::Out ? in : out.scaled(-1);
    const double frames = end - start + other.frames;
    return frames > 1e-12 ? Value((chord + other.value) / frames) : Value::Zero();
}

} // namespace keyarc
