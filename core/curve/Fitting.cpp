#include "core/curve/Fitting.h"

#include <algorithm>

namespace keyarc {
namespace {

constexpr double instant = 1e-5;  // Frames; the step of a one-sided derivative.
constexpr double jumpLead = 1e-3; // Frames before a jump at which moving values are keyed.

struct MotionSample {
    double frame;
    Value value;
};

double distance(const Motion& motion, const Value& a, const Value& b)
{
    return motion.distance ? motion.distance(a, b) : difference(motion.kind, a, b).norm();
}

/// Even samples after `start`, the last an instant before `end`.
std::vector<MotionSample> samplesOver(const Motion& motion, double start, double end, Value near, int least)
{
    const int count = static_cast<int>(std::clamp(std::ceil(4 * (end - start)), double(least), 256.0));
    std::vector<MotionSample> samples;
    samples.reserve(count);
    for (int i = 1; i <= count; ++i) {
        const double frame = i < count ? std::lerp(start, end, double(i) / count) : std::max(start, end - instant);
        near = motion.at(frame, near);
        samples.push_back({frame, near});
    }
    return samples;
}

double errorOver(const Segment& segment, const Motion& motion, const std::vector<MotionSample>& samples)
{
    double worst = 0;
    for (const MotionSample& sample : samples) {
        worst = std::max(worst, distance(motion, segment.at(sample.frame), sample.value));
    }
    return worst;
}

class Fitter {
public:
    Fitter(const Motion& motion, const Key& first, double tolerance)
        : m_motion(motion)
        , m_tolerance(tolerance)
        , m_keys{first}
    {
    }

    void extendTo(double end)
    {
        const Key from = m_keys.back();
        const double length = end - from.frame;
        const auto samples = samplesOver(m_motion, from.frame, end, from.value, length > 1 ? 12 : 6);
        const Value arriving = samples.back().value;
        const Value to = m_motion.at(end, arriving);
        Segment segment{m_motion.kind, Interpolation::Step, from.frame, end, from.value, to};

        const Value earlier = m_motion.at(end - 2 * instant, arriving);
        if (distance(m_motion, arriving, to) > 10 * distance(m_motion, earlier, arriving) + m_tolerance / 2
            || length < 4 * instant) {
            if (errorOver(segment, m_motion, samples) > 1e-9 && length > 2 * jumpLead) {
                extendTo(end - jumpLead);
            }
            accept(segment, 0);
            return;
        }
        segment.interpolation = Interpolation::Linear;
        const double linearError = errorOver(segment, m_motion, samples);
        if (linearError <= m_tolerance) {
            accept(segment, linearError);
            return;
        }
        const double step = std::min(instant, length / 1000);
        const Value leaving = m_motion.at(from.frame + step, from.value);
        segment.interpolation = Interpolation::Spline;
        segment.out = Handle{1, difference(m_motion.kind, from.value, leaving) / step}.scaled(length / 3);
        segment.in =
            Handle{1, difference(m_motion.kind, m_motion.at(end - step, arriving), to) / step}.scaled(-length / 3);
        const double splineError = errorOver(segment, m_motion, samples);
        if (splineError <= m_tolerance || length < m_motion.shortest) {
            accept(segment, splineError);
            return;
        }
        const double middle = (from.frame + end) / 2;
        extendTo(length > 1.5 ? std::round(middle) : middle);
        extendTo(end);
    }

    Fit finish()
    {
        for (Key& key : m_keys) {
            KeyShape& shape = key.shape;
            // An unused handle mirrors the key's other handle, in case its segment is later made a spline.
            if (shape.in.frames == 0 && shape.out.frames != 0) {
                shape.in = shape.out.scaled(-1);
            } else if (shape.out.frames == 0 && shape.in.frames != 0) {
                shape.out = shape.in.scaled(-1);
            }
            const Value slopeIn = shape.in.value * shape.out.frames;
            shape.broken = (slopeIn - shape.out.value * shape.in.frames).norm() > 1e-3 * slopeIn.norm() + 1e-4;
        }
        return {KeyList(m_motion.kind, m_keys), m_error};
    }

private:
    void accept(const Segment& segment, double error)
    {
        m_error = std::max(m_error, error);
        Key to{segment.end, segment.to, {segment.interpolation}};
        KeyShape& from = m_keys.back().shape;
        from.interpolation = segment.interpolation;
        if (isCurved(segment.interpolation)) {
            from.tangent = to.shape.tangent = Tangent::Free;
            from.out = segment.out;
            to.shape.in = segment.in;
        }
        m_keys.push_back(to);
    }

    const Motion& m_motion;
    double m_tolerance;
    std::vector<Key> m_keys;
    double m_error = 0;
};

} // namespace

Fit fitKeys(const Motion& motion, std::span<const double> breaks, const Value& near, double tolerance)
{
    Fitter fitter(motion, {breaks.front(), motion.at(breaks.front(), near)}, tolerance);
    for (const double frame : breaks.subspan(1)) {
        fitter.extendTo(frame);
    }
    return fitter.finish();
}

std::vector<double> settledFrames(std::vector<double> frames)
{
    std::ranges::sort(frames);
    const auto repeats = std::ranges::unique(frames, [](double a, double b) { return b - a <= frameTolerance; });
    frames.erase(repeats.begin(), repeats.end());
    return frames;
}

double worstError(const Segment& segment, const Motion& motion)
{
    return errorOver(segment, motion, samplesOver(motion, segment.start, segment.end, segment.from, 24));
}

KeyList componentOf(const KeyList& vectors, int component)
{
    std::vector<Key> keys = vectors.all();
    for (Key& key : keys) {
        for (Value* value : {&key.value, &key.shape.in.value, &key.shape.out.value}) {
            *value = scalarValue((*value)[component]);
        }
    }
    return KeyList(CurveKind::Scalar, keys);
}

} // namespace keyarc
