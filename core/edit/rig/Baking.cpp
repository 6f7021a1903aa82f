#include "core/edit/rig/Baking.h"

#include "core/edit/clips/TimeWarp.h"
#include "core/edit/curves/CurveTools.h"
#include "core/edit/keys/Keying.h"

#include <numbers>
#include <ranges>

namespace keyarc {
namespace {

KeyList keysOnWholeFrames(const Motion& motion, double first, double last)
{
    const double stride = std::max(std::ceil((last - first) / 1e5), 1.0);
    std::vector<Key> keys;
    while (keys.empty() || keys.back().frame < last) {
        const double frame = keys.empty() ? std::floor(first) : keys.back().frame + stride;
        keys.push_back({frame,
                        motion.at(frame, keys.empty() ? Value(Value::Zero()) : keys.back().value),
                        {.tangent = Tangent::CatmullRom}});
    }
    return KeyList(motion.kind, keys);
}

/// A stepped key on each break, if the motion is constant from each break to the next; otherwise no keys.
KeyList heldPoses(const Motion& motion, std::span<const double> breaks)
{
    std::vector<Key> keys;
    for (std::size_t index = 0; index < breaks.size(); ++index) {
        const Value pose = motion.at(breaks[index], keys.empty() ? Value(Value::Zero()) : keys.back().value);
        const auto differs = [&](const Value& other) {
            return (other - pose).norm() > 1e-9 * std::max(pose.norm(), 1.0);
        };
        const double next = breaks[std::min(index + 1, breaks.size() - 1)];
        for (const double share : {0.31, 0.62, 0.99}) {
            if (differs(motion.at(std::lerp(breaks[index], next, share), pose))) {
                return KeyList(motion.kind);
            }
        }
        keys.push_back({breaks[index], pose, {Interpolation::Step}});
    }
    return KeyList(motion.kind, keys);
}

/// A stepped key on each whole frame where the motion differs from the previous key by more than the tolerance.
KeyList steppedFrames(const Motion& motion, const Baking& baking)
{
    std::vector<Key> keys;
    for (const Key& key : keysOnWholeFrames(motion, baking.breaks.front(), baking.breaks.back()).all()) {
        const Value& held = keys.empty() ? key.value : keys.back().value;
        const double away =
            motion.distance ? motion.distance(held, key.value) : difference(motion.kind, held, key.value).norm();
        if (keys.empty() || away > baking.tolerance) {
            keys.push_back({key.frame, key.value, {Interpolation::Step}});
        }
    }
    return KeyList(motion.kind, keys);
}

/// Empty where the motion is to be baked as splines.
KeyList steppedKeys(const Clip& clip, const Motion& motion, const Baking& baking)
{
    if (!baking.wholeFrames) {
        return KeyList(motion.kind);
    }
    KeyList poses = heldPoses(motion, baking.breaks);
    const auto changesAt = [&](int index) { return !poses.value(index).isApprox(poses.value(index - 1), 1e-9); };
    if (!baking.stepped) {
        const bool moves = std::ranges::any_of(std::views::iota(1, std::max(poses.size(), 1)), changesAt);
        return moves ? poses : KeyList(motion.kind);
    }
    if (poses.empty()) {
        return steppedFrames(motion, baking);
    }
    // The clip's end is not a pose. A key there would undo any pose that is later blocked out before it.
    const double last = poses.lastFrame();
    const bool idle = poses.size() > 1 && !changesAt(poses.size() - 1)
        && keysBetween(clip, channelsOf(clip, {}), last, last).isEmpty();
    return idle ? poses.changed({&last, 1}, {}) : poses;
}

} // namespace

std::vector<double> breaksOf(const Clip& clip)
{
    std::vector<double> frames = shownKeyFrames(clip, channelsOf(clip, {}));
    for (const Plant& plant : clip.plants) {
        for (const double edge : {plant.start - plant.easeIn, plant.start, plant.end, plant.end + plant.easeOut}) {
            frames.push_back(std::clamp(edge, clip.start, clip.end));
        }
    }
    std::erase_if(frames, [&](double frame) { return clip.cycle && (frame < clip.start || frame > clip.end); });
    frames.insert(frames.end(), {clip.start, clip.end});
    return settledFrames(frames);
}

RouteError changeOf(const Evaluator& before, const Evaluator& after, std::span<const NodeId> nodes, Progress& progress)
{
    const std::vector<double> breaks = breaksOf(before.clip());
    const double step = std::ceil((breaks.back() - breaks.front() + 1) / 25'000) / 4;
    const int samples = static_cast<int>((breaks.back() - std::floor(breaks.front())) / step) + 1;
    RouteError error;
    for (int sample = 0; sample <= samples; ++sample) {
        progress.report(static_cast<double>(sample) / samples);
        const double frame = std::clamp(std::floor(breaks.front()) + sample * step, breaks.front(), breaks.back());
        const Pose old = before.evaluate(frame);
        const Pose now = after.evaluate(frame);
        for (const NodeId node : nodes) {
            const double units = (old.of(node).origin() - now.of(node).origin()).norm();
            const double degrees =
                degreesBetween(properTurn(old.of(node).world.linear()), properTurn(now.of(node).world.linear()));
            const bool whole = frame == std::floor(frame);
            keepWorst(error, {units, degrees, 0, whole ? units : 0, whole ? degrees : 0});
        }
    }
    return error;
}

void keepWorst(RouteError& all, const RouteError& one)
{
    all = {std::max(all.units, one.units), std::max(all.degrees, one.degrees), all.keys + one.keys,
           std::max(all.frameUnits, one.frameUnits), std::max(all.frameDegrees, one.frameDegrees)};
}

int bake(Document& document, int clip, const std::vector<Address>& addresses, const Motion& motion,
         const Baking& baking)
{
    requireUnwarped(*document.clips[clip], addresses.front().owner);
    const KeyList held = steppedKeys(*document.clips[clip], motion, baking);
    const KeyList all = !held.empty() ? held
        : baking.wholeFrames          ? keysOnWholeFrames(motion, baking.breaks.front(), baking.breaks.back())
                                      : fitKeys(motion, baking.breaks, Value::Zero(), baking.tolerance).keys;
    removeAnimation(document, {clip}, addresses);
    std::vector<ChannelId> ids;
    for (int component = 0; const Address& address : addresses) {
        document.clips[clip].edit().channels[ids.emplace_back(ChannelId{address})] = {
            {addresses.size() == 1 ? all : componentOf(all, component++)}};
    }
    KeySelection keys = keysBetween(*document.clips[clip], ids);
    if (baking.wholeFrames && held.empty()) {
        // The three components share one distance tolerance. An axis that is off by x rotates by up to 2x radians.
        const double each = baking.tolerance / std::numbers::sqrt3;
        const bool aboutAxis = addresses.front().property == Property::Axis;
        reduceKeys(document, clip, keys,
                   aboutAxis ? ByUnit{baking.tolerance / 2, each / toDegrees(4)} : ByUnit{baking.tolerance, each},
                   baking.progress);
    }
    return static_cast<int>(countOf(keys));
}

int bakeRotation(Document& document, int clip, NodeId node, const std::function<Quat(double)>& turnAt,
                 const Baking& baking)
{
    const PropertyValues values = document.node(node).values;
    if (values.usesQuaternion()) {
        const Motion motion{CurveKind::Rotation, [&](double frame, const Value& near) {
                                return Value(alignedWith(turnAt(frame), Quat(near)).coeffs());
                            }};
        return bake(document, clip, {{node, Property::Orientation}}, motion, baking);
    }
    const bool euler = values.usesEuler();
    const auto turnOf = [&](const Value& value) {
        return euler ? fromEuler(value.head<3>(), values.angleOrder()) : fromAxisAngle(value);
    };
    const Motion motion{CurveKind::Vector,
                        [&](double frame, const Value& near) {
                            return euler ? vectorValue(toEuler(turnAt(frame), values.angleOrder(), near.head<3>()))
                                         : toAxisAngle(turnAt(frame), near);
                        },
                        [&](const Value& a, const Value& b) { return degreesBetween(turnOf(a), turnOf(b)); }};
    std::vector<Address> addresses = document.addressesOf(node, euler ? Property::Rotation : Property::Axis);
    if (!euler) {
        addresses.push_back({node, Property::Angle});
    }
    return bake(document, clip, addresses, motion, baking);
}

int bakePosition(Document& document, int clip, NodeId node, const std::function<Vec3(double)>& positionAt,
                 const Baking& baking)
{
    const Motion motion{CurveKind::Vector, [&](double frame, const Value&) { return vectorValue(positionAt(frame)); }};
    return bake(document, clip, document.addressesOf(node, Property::Position), motion, baking);
}

} // namespace keyarc
