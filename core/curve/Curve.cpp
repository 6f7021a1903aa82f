#include "core/curve/Curve.h"

#include "core/geometry/Rotation.h"

#include <algorithm>

namespace keyarc {
namespace {

bool isCycle(Extrapolation mode)
{
    return mode == Extrapolation::Cycle || mode == Extrapolation::CycleOffset;
}

/// The curve's value with constant extrapolation.
Value interpolate(const Curve& curve, double frame)
{
    const KeyList& keys = curve.keys;
    const int passed = keys.countUpTo(frame);
    if (passed > 0 && passed < keys.size()) {
        return segmentAt(curve, passed - 1).at(frame);
    }
    const Value end = keys.value(std::max(passed - 1, 0));
    return keys.kind() == CurveKind::Rotation ? toQuat(end).coeffs() : end;
}

} // namespace

double cyclesAt(const KeyList& keys, double frame)
{
    return std::floor((frame - keys.firstFrame()) / (keys.lastFrame() - keys.firstFrame()));
}

Value offsetByCycles(const KeyList& keys, const Value& value, double cycles)
{
    const Value first = keys.value(0);
    const Value last = keys.value(keys.size() - 1);
    if (keys.kind() != CurveKind::Rotation) {
        return value + cycles * (last - first);
    }
    const Vec3 turn = toRotationVector(toQuat(last) * toQuat(first).conjugate());
    return (fromRotationVector(cycles * turn) * toQuat(value)).coeffs();
}

Extrapolation extrapolationAt(const Curve& curve, double frame)
{
    if (curve.keys.size() > 1 && frame < curve.keys.firstFrame()) {
        return curve.before;
    }
    return curve.keys.size() > 1 && frame > curve.keys.lastFrame() ? curve.after : Extrapolation::Constant;
}

bool Curve::wraps() const
{
    return isCycle(before) || isCycle(after);
}

Segment segmentAt(const Curve& curve, int index)
{
    const KeyList& keys = curve.keys;
    Segment segment{keys.kind(),       keys.style(index).interpolation,
                    keys.frame(index), keys.frame(index + 1),
                    keys.value(index), keys.value(index + 1)};
    if (isCurved(segment.interpolation)) {
        segment.out = handleAt(curve, index, Side::Out);
        segment.in = handleAt(curve, index + 1, Side::In);
        segment.unfold();
    } else if (segment.interpolation == Interpolation::Ease) {
        segment.easing = keys.style(index).easing;
    }
    return segment;
}

double repeatedFrame(const Curve& curve, double frame)
{
    const Extrapolation mode = extrapolationAt(curve, frame);
    if (mode == Extrapolation::Constant || mode == Extrapolation::Linear) {
        return frame;
    }
    const double first = curve.keys.firstFrame();
    const double last = curve.keys.lastFrame();
    const double cycles = cyclesAt(curve.keys, frame);
    const double phase = frame - first - cycles * (last - first);
    return mode == Extrapolation::Oscillate && std::fmod(cycles, 2) != 0 ? last - phase : first + phase;
}

Value evaluate(const Curve& curve, double frame)
{
    const KeyList& keys = curve.keys;
    switch (extrapolationAt(curve, frame)) {
    case Extrapolation::Constant: return interpolate(curve, frame);
    case Extrapolation::Cycle:
    case Extrapolation::Oscillate: return interpolate(curve, repeatedFrame(curve, frame));
    case Extrapolation::CycleOffset:
        return offsetByCycles(keys, interpolate(curve, repeatedFrame(curve, frame)), cyclesAt(keys, frame));
    case Extrapolation::Linear: break;
    }
    const bool early = frame < keys.firstFrame();
    const int end = early ? 0 : keys.size() - 1;
    const Value slope = early ? segmentAt(curve, 0).slope(Side::Out) : segmentAt(curve, end - 1).slope(Side::In);
    return advanced(keys.kind(), keys.value(end), (frame - keys.frame(end)) * slope);
}

} // namespace keyarc
