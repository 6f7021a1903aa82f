#include "core/curve/Jumps.h"

#include <algorithm>

namespace keyarc {
namespace {

constexpr double margin = 1e-7; // Frames. A time this far from a jump is safely on one side of it.

/// The times in from..to at which a stepped key changes the value, including repeats of the keys. Only the repeats
/// within two cycles of `frame` are searched, since farther ones add nothing new.
std::vector<double> stepsBetween(const Curve& curve, double from, double to, double frame)
{
    const KeyList& keys = curve.keys;
    const double first = keys.firstFrame();
    const double span = keys.lastFrame() - first;
    std::vector<double> steps;
    const auto addLap = [&](double lap) {
        const Extrapolation mode = lap < 0 ? curve.before : curve.after;
        if (lap != 0 && (mode == Extrapolation::Constant || mode == Extrapolation::Linear)) {
            return;
        }
        const bool backwards = mode == Extrapolation::Oscillate && std::fmod(lap, 2) != 0;
        const double shift = backwards ? 2 * first + (lap + 1) * span : lap * span;
        const double last = backwards ? shift - from : to - shift;
        for (int index = std::max(keys.countUpTo(backwards ? shift - to : from - shift), 1);
             index < keys.size() && keys.frame(index) <= last; ++index) {
            if (keys.style(index - 1).interpolation == Interpolation::Step
                && keys.value(index - 1) != keys.value(index)) {
                steps.push_back(shift + (backwards ? -1 : 1) * keys.frame(index));
            }
        }
    };
    addLap(0);
    for (int laps = -2; laps <= 2; ++laps) {
        if (const double lap = std::floor((frame - first) / span) + laps; lap != 0) {
            addLap(lap);
        }
    }
    return steps;
}

/// The signed number of times that Cycle extrapolation has wrapped round by `time`.
double seamsUpTo(const Curve& curve, double time)
{
    return extrapolationAt(curve, time) == Extrapolation::Cycle ? cyclesAt(curve.keys, time) : 0;
}

} // namespace

bool snapsBetween(const Curve& curve, double time, double frame)
{
    return seamsUpTo(curve, time) != seamsUpTo(curve, frame);
}

Value evaluateUnbroken(const Curve& curve, double time, double frame)
{
    if (time == frame || curve.keys.size() < 2) {
        return evaluate(curve, time);
    }
    const auto joined = [&](double at) {
        const double seams = seamsUpTo(curve, at) - seamsUpTo(curve, frame);
        return seams == 0 ? evaluate(curve, at) : offsetByCycles(curve.keys, evaluate(curve, at), seams);
    };
    const auto gap = [&](double from, double to) { return difference(curve.kind(), joined(from), joined(to)).norm(); };
    const double way = time > frame ? 1 : -1;
    double reach = std::abs(time - frame);
    for (const double step :
         stepsBetween(curve, std::min(time, frame) - margin, std::max(time, frame) + margin, frame)) {
        // A step exactly on `frame` counts only if the value jumps on this side of it: that is, if it changes more over
        // the first margin than over the next ten.
        if (const double ahead = way * (step - frame);
            ahead > margin || gap(frame, step + way * margin) > gap(step + way * margin, step + 11 * way * margin)) {
            reach = std::clamp(ahead - margin, 0.0, reach);
        }
    }
    return joined(frame + way * reach);
}

} // namespace keyarc
