#include "core/view/blur/Rates.h"

namespace keyarc {

Rates ratesAt(const Graph& graph, int line, double frame, Side side)
{
    // A cubic through four samples on the one side, kept short of the next key.
    const KeyList& keys = graph.curve().keys;
    const double own = repeatedFrame(graph.curve(), frame);
    const int next =
        side == Side::Out ? keys.countUpTo(own + frameTolerance) : keys.countUpTo(own - frameTolerance) - 1;
    const double room = next >= 0 && next < keys.size() ? std::abs(keys.frame(next) - own) : 1;
    const double step = (side == Side::Out ? 1 : -1) * std::min(room / 5, 0.004);
    const auto sample = [&](int count) { return graph.at(frame + count * step)[line]; };
    const double base = sample(1);
    const double b = sample(2) - base;
    const double c = sample(3) - base;
    const double d = sample(4) - base;
    return {base - 6 * b + 4 * c - d, (57 * b - 42 * c + 11 * d) / (6 * step),
            (-8 * b + 7 * c - 2 * d) / (step * step)};
}

Break breakAt(const Graph& graph, int line, int index)
{
    const double frame = graph.frames()[index];
    const Rates in = ratesAt(graph, line, frame, Side::In);
    const Rates out = ratesAt(graph, line, frame, Side::Out);
    const double noise = 1e-9 * std::max(std::abs(in.value), 1.0);
    const auto differ = [](double a, double b, double floor) {
        return std::abs(a - b) > 0.01 * (std::abs(a) + std::abs(b)) + floor;
    };
    if (std::abs(in.value - out.value) > noise + 1e-3 * (std::abs(in.velocity) + std::abs(out.velocity))) {
        return Break::Value;
    }
    if (differ(in.velocity, out.velocity, noise + 1e-3 * (std::abs(in.acceleration) + std::abs(out.acceleration)))) {
        return Break::Velocity;
    }
    return differ(in.acceleration, out.acceleration, 100 * noise) ? Break::Acceleration : Break::None;
}

double angularSpeed(const Curve& curve, double frame)
{
    constexpr double step = 1e-4;
    const double rate = difference(curve.kind(), evaluate(curve, frame), evaluate(curve, frame + step)).norm() / step;
    const int next = curve.keys.countUpTo(frame);
    return next > 0 && curve.keys.style(next - 1).interpolation == Interpolation::Step ? 0 : rate;
}

std::vector<Vec2> movingSpans(const Curve& curve)
{
    const KeyList& keys = curve.keys;
    std::vector<Vec2> spans;
    const auto add = [&](double from, double to) {
        if (spans.empty() || spans.back().y() != from) {
            spans.emplace_back(from, to);
        }
        spans.back().y() = to;
    };
    const auto isLevel = [&](int index) {
        const Value from = keys.value(index);
        const Value to = keys.value(index + 1);
        if (std::min((to - from).norm(), keys.kind() == CurveKind::Rotation ? (to + from).norm() : 1) > 1e-9) {
            return false;
        }
        const Segment segment = segmentAt(curve, index);
        return segment.in.value.norm() + segment.out.value.norm() + segment.easing.swing.norm() < 1e-9;
    };
    for (int index = 0; index + 1 < keys.size(); ++index) {
        if (keys.style(index).interpolation != Interpolation::Step && !isLevel(index)) {
            add(keys.frame(index), keys.frame(index + 1));
        }
    }
    if (!spans.empty() && curve.after != Extrapolation::Constant) {
        add(keys.lastFrame(), HUGE_VAL);
    }
    if (!spans.empty() && curve.before != Extrapolation::Constant) {
        spans.insert(spans.begin(), Vec2(-HUGE_VAL, keys.firstFrame()));
    }
    return spans;
}

} // namespace keyarc
