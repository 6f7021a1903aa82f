#include "core/base/Error.h"
#include "core/curve/Shaping.h"
#include "core/edit/Invariants.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/TrailEdits.h"
#include "core/eval/Looping.h"

#include <ranges>
#include <utility>

namespace keyarc {
namespace {

/// The number between `low` and `high` that brings a point nearest the pixel. Among equals, the nearest to `start`
/// wins.
double nearest(const std::function<double(double)>& pixelsAt, double low, double high, double start)
{
    constexpr int samples = 24;
    const double bias = 4 / (high - low); // Pixels; favours the near branch where a trail crosses itself.
    double best = start;
    double least = pixelsAt(start);
    for (int sample = 0; sample <= samples; ++sample) {
        const double at = std::lerp(low, high, static_cast<double>(sample) / samples);
        if (const double cost = pixelsAt(at) + bias * std::abs(at - start); cost < least) {
            least = cost;
            best = at;
        }
    }
    // Golden-section search.
    constexpr double share = std::numbers::phi - 1;
    double a = std::max(low, best - (high - low) / samples);
    double b = std::min(high, best + (high - low) / samples);
    double inner = std::lerp(a, b, share);
    double innerCost = pixelsAt(inner);
    for (int step = 0; step < 20; ++step) {
        const double other = a + b - inner;
        if (const double cost = pixelsAt(other); cost < innerCost) {
            (other < inner ? b : a) = inner;
            inner = other;
            innerCost = cost;
        } else {
            (other < inner ? a : b) = other;
        }
    }
    return inner;
}

/// A function that gives the grip's distance from the pixel, for a set of overridden values.
auto missing(const TrailHold& hold, const Tracer& tracer, const Vec2& pixel)
{
    return [&hold, &tracer, pixel](const AddressValues& values) {
        return (hold.camera.project(hold.toWorld * tracer.pointAt(hold.grip.frame, &values))
                    .value_or(Vec2::Constant(1e9))
                - pixel)
            .norm();
    };
}

void slideOnRoute(Document& document, const TrailHold& hold, NodeId mover, const Vec2& pixel)
{
    constexpr int clip = 0;
    separateTiming(document, clip, mover, 2e-3); // About a pixel, which keeps the keys few.
    const Address progress{mover, Property::Progress};
    const Curve curve = playedCurve(*document.clips[clip], {progress});
    const double frame = hold.grip.frame;
    const auto own = curve.keys.indexAt(frame);
    if (frame < curve.keys.firstFrame() || frame > curve.keys.lastFrame() || curve.keys.size() < 2) {
        throw Error("This frame is beyond the ends of the motion. Slide a dot between the first key and the last");
    }
    // The grip may slide as far as the anchors on either side, and an end key as far as the route's end.
    const int last = curve.keys.size() - 1;
    int before = std::max(own.value_or(curve.keys.countUpTo(frame)) - 1, 0);
    int after = std::min(own ? *own + 1 : curve.keys.countUpTo(frame), last);
    for (; before > 0 && !curve.keys.style(before).anchor; --before) {}
    for (; after < last && !curve.keys.style(after).anchor; ++after) {}
    const double now = evaluate(curve, frame).x();
    const double from = own == 0 ? std::min(now, 0.0) : curve.keys.value(before).x();
    const double to = own == last ? std::max(now, 1.0) : curve.keys.value(after).x();
    if (std::abs(to - from) < 1e-6) {
        throw Error("It stands still here, so there is nowhere to slide. Slide a dot where it moves");
    }
    const Tracer tracer(document, hold.node, hold.space);
    const auto miss = missing(hold, tracer, pixel);
    const auto [low, high] = std::minmax({std::lerp(from, to, 1e-3), std::lerp(from, to, 1 - 1e-3)});
    const double place = nearest([&](double value) { return miss({{progress, scalarValue(value)}}); }, low, high,
                                 std::clamp(now, low, high));
    anchorPlaces(document, clip, mover, {{place, frame}});
}

/// Retimes a chain by its handles' lengths in time. Curves that share their key frames and those lengths trace the same
/// arc, whatever the lengths are.
void slideOnChain(Document& document, const TrailHold& hold, std::span<const ChannelId> drivers, const Vec2& pixel)
{
    constexpr int clip = 0;
    const double frame = hold.grip.frame;
    std::map<ChannelId, Curve> curves;
    std::optional<Segment> shared;
    for (const ChannelId& id : drivers) {
        const Curve curve = playedCurve(*document.clips[clip], id);
        const int index = curve.keys.countUpTo(frame) - 1;
        if (index < 0 || index + 1 == curve.keys.size()) {
            continue;
        }
        const Segment segment = segmentAt(curve, index);
        const auto timingOf = [](const Segment& of) { return Vec4(of.start, of.end, of.out.frames, of.in.frames); };
        if (!isCurved(segment.interpolation) || segment.start == frame || !isEditable(document, clip, id)
            || !timingOf(segment).isApprox(timingOf(shared.value_or(segment)), 1e-9)) {
            shared.reset();
            break;
        }
        shared = segment;
        curves[id] = curve;
    }
    if (!shared) {
        throw Error("On a chain, only a dot between spline keys that all its joints share can slide. Key all its "
                    "joints on the same frames, or give it IK");
    }
    const Tracer tracer(document, hold.node, hold.space);
    const auto miss = missing(hold, tracer, pixel);
    const double t = shared->parameterAt(nearest(
        [&](double at) {
            AddressValues values;
            for (const ChannelId& id : curves | std::views::keys) {
                values[id.address] = playedValue(document, *document.clips[clip], id.address, at);
            }
            return miss(values);
        },
        std::lerp(shared->start, shared->end, 0.01), std::lerp(shared->start, shared->end, 0.99), frame));

    // Time is linear in the two handles' lengths. They share the change by least squares, and each then takes up what
    // the other's limits leave.
    const double length = shared->end - shared->start;
    const Vec2 weights = 3 * t * (1 - t) * Vec2(1 - t, t);
    Vec2 controls(shared->out.frames, length + shared->in.frames);
    const auto left = [&] { return frame - shared->start - weights.dot(controls) - t * t * t * length; };
    const auto confine = [&] { controls = controls.cwiseMax(0.01 * length).cwiseMin(0.99 * length); };
    controls += weights * (left() / weights.squaredNorm());
    for (const int side : {0, 1}) {
        confine();
        controls[side] += left() / weights[side];
    }
    confine();
    for (const auto& [id, curve] : curves) {
        const int index = curve.keys.countUpTo(frame) - 1;
        std::array ends{freedKey(curve, index), freedKey(curve, index + 1)};
        ends[0].shape.out.frames = controls[0];
        ends[1].shape.in.frames = controls[1] - length;
        std::ranges::for_each(ends, [](Key& key) { key.shape.broken = !isInLine(key.shape.in, key.shape.out); });
        replaceKeys(document, clip, id, curve.keys.changed({}, ends));
    }
}

} // namespace

void slideAlongTrail(Document& part, const TrailHold& hold, const Vec2& pixel)
{
    const std::vector<ChannelId>& drivers = hold.drivers;
    if (drivers.empty() || !infoOf(drivers.front().address.property).isAngular()) {
        slideOnRoute(part, hold, drivers.empty() ? hold.node : drivers.front().address.owner, pixel);
    } else {
        slideOnChain(part, hold, drivers, pixel);
    }
    restoreInvariants(part, hold.part);
}

} // namespace keyarc
