#include "core/curve/Segment.h"

#include "core/curve/Blending.h"
#include "core/geometry/Rotation.h"

#include <algorithm>

namespace keyarc {
namespace {

/// A cubic Bézier with control values 0, `a`, `b` and 1.
double timeAt(double a, double b, double t)
{
    const double s = 1 - t;
    return 3 * s * s * t * a + 3 * s * t * t * b + t * t * t;
}

/// Whether both handles span a third of the segment, which makes time linear in the Bézier parameter.
bool isEven(const Segment& segment)
{
    const double length = segment.end - segment.start;
    return std::abs(3 * segment.out.frames - length) + std::abs(3 * segment.in.frames + length) < 1e-14 * length;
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
    // Signs are compared before normalising, since its rounding could flip the direction between keys 180° apart.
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
    if (isEven(*this)) {
        return wanted;
    }
    const double a = out.frames / length;
    const double b = 1 + in.frames / length;
    // Newton's method, kept inside a shrinking bracket.
    double low = 0;
    double high = 1;
    double t = wanted;
    for (int step = 0; step < 60; ++step) {
        const double miss = timeAt(a, b, t) - wanted;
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
        const double share = (frame - start) / (end - start);
        if (!rotation) {
            return from + share * (to - from);
        }
        return share == 0 ? toQuat(from).coeffs() : ShortArc(share).between(from, to);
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
        return cubicAt(powers(), t);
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
    return cubicAt(powers(), parameterAt(frame));
}

bool Segment::isCubic() const
{
    if (kind == CurveKind::Rotation) {
        return interpolation == Interpolation::Step || (interpolation == Interpolation::Hermite && isEven(*this));
    }
    return interpolation != Interpolation::Ease && (!isCurved(interpolation) || isEven(*this));
}

Mat4 Segment::powers() const
{
    // Measured from the first key, so that a hold stays exactly level.
    Mat4 powers = Mat4::Zero();
    powers.col(0) = from;
    const Value chord = to - from;
    if (interpolation == Interpolation::Linear) {
        powers.col(1) = chord;
    } else if (isCurved(interpolation)) {
        const bool rotation = kind == CurveKind::Rotation;
        const Value leaving = 3 * (rotation ? hermiteOffset(from, out.value) : out.value);
        const Value arriving = 3 * (rotation ? hermiteOffset(to, in.value) : in.value);
        powers.col(1) = leaving;
        powers.col(2) = 3 * chord + arriving - 2 * leaving;
        powers.col(3) = leaving - arriving - 2 * chord;
    }
    return powers;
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
    // With a zero-length handle at this end, the tangent points at the other inner control point.
    const Handle other = side == Side::Out ? in : out.scaled(-1);
    const double frames = end - start + other.frames;
    return frames > 1e-12 ? Value((chord + other.value) / frames) : Value::Zero();
}

} // namespace keyarc
