#include "core/edit/routes/Anchors.h"

#include "core/base/Error.h"
#include "core/base/Numbers.h"
#include "core/curve/Fitting.h"
#include "core/curve/Shaping.h"
#include "core/edit/Refusals.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Looping.h"
#include "core/eval/Warps.h"
#include "core/eval/routes/Trajectory.h"

namespace keyarc {
namespace {

void requireTimeable(const Document& document, int clip, NodeId node)
{
    if (!acceptsEdits(document, {clip}, {node, Property::Progress})) {
        throw lockedOrMuted(QString("The timing of “%1”").arg(document.node(node).name));
    }
}

Trajectory travelled(const Document& document, int clip, NodeId node)
{
    Trajectory trajectory(document, *document.clips[clip], node);
    if (trajectory.route()->length() == 0) {
        throw Error(QString("“%1” has no route: key its position in two places, or attach it to a path")
                        .arg(document.node(node).name));
    }
    return trajectory;
}

/// Gives an unbroken key one slope, and no handle a slope that would turn back (Fritsch and Carlson 1980).
void smoothAnchor(std::vector<Key>& keys, std::size_t index)
{
    KeyShape& shape = keys[index].shape;
    if (shape.tangent != Tangent::Free || shape.broken || index == 0 || index + 1 == keys.size()
        || shape.in.frames * shape.out.frames == 0) {
        return;
    }
    const auto chord = [&](std::size_t from) {
        return std::abs((keys[from + 1].value - keys[from].value).x()) / (keys[from + 1].frame - keys[from].frame);
    };
    const double in = shape.in.value.x() / shape.in.frames;
    const double out = shape.out.value.x() / shape.out.frames;
    if (std::abs(in - out) > 1e-12 && in * out > 0) {
        const double steepest = 3 * std::min(chord(index - 1), chord(index));
        const double slope = std::clamp(2 * in * out / (in + out), -steepest, steepest);
        shape.in.value.x() = slope * shape.in.frames;
        shape.out.value.x() = slope * shape.out.frames;
    }
}

/// The curve from old frames to new ones: smooth and rising through the anchors, and straight between two whose
/// distance is unchanged.
Curve timeMapOf(const std::map<double, double>& anchors)
{
    std::vector<Key> keys;
    std::vector<double> stretches;
    for (const auto& [from, to] : anchors) {
        if (!keys.empty()) {
            const Key& last = keys.back();
            if (to - last.value.x() < 1e-4) {
                throw Error("A place cannot pass an anchor or an end of the route. The nearest is on frame "
                            + formatNumber(to == from ? from : last.frame));
            }
            stretches.push_back((to - last.value.x()) / (from - last.frame));
        }
        keys.push_back({from, scalarValue(to), {.tangent = Tangent::Free, .broken = true}});
    }
    const int count = static_cast<int>(stretches.size());
    for (int index = 0; index < count; ++index) {
        const double own = stretches[index];
        const auto handleToward = [&](int neighbour, double frames) {
            const double other = stretches[std::clamp(neighbour, 0, count - 1)];
            const bool kept = std::abs(own - 1) < 1e-12 || std::abs(other - 1) < 1e-12;
            return Handle{1, scalarValue(std::min(kept ? 1 : 2 * own * other / (own + other), 2 * own))}.scaled(frames);
        };
        const double third = (keys[index + 1].frame - keys[index].frame) / 3;
        keys[index].shape.out = handleToward(index - 1, third);
        keys[index + 1].shape.in = handleToward(index + 1, -third);
    }
    return {KeyList(CurveKind::Scalar, keys), Extrapolation::Linear, Extrapolation::Linear};
}

/// Stretches time between anchors, which take old frames to new ones and include both end keys.
KeyList stretchedBetween(const KeyList& old, const std::map<double, double>& anchors)
{
    const Curve map = timeMapOf(anchors);
    std::vector<Key> keys = old.all();
    for (Key& key : keys) {
        key.frame = evaluate(map, key.frame).x();
    }
    for (int index = 1; index < old.size(); ++index) {
        const double gap = keys[index].frame - keys[index - 1].frame;
        if (gap < 1e-4) {
            throw Error("There is no room for the keys between this place and the next anchor. Choose a frame farther "
                        "from that anchor");
        }
        const double stretch = gap / (old.frame(index) - old.frame(index - 1));
        const double rise = std::abs((old.value(index) - old.value(index - 1)).x());
        const auto refit = [&](Handle& handle, double frame, double step) {
            const double local = (evaluate(map, frame + step) - evaluate(map, frame)).x() / step;
            const double longest = std::max(rise, std::abs(handle.value.x())); // Any longer would reverse it.
            handle.frames *= stretch;
            if (std::abs(stretch / local - 1) > 1e-6) {
                handle.value.x() = std::clamp(handle.value.x() * stretch / local, -longest, longest);
            }
        };
        refit(keys[index - 1].shape.out, old.frame(index - 1), 1e-5);
        refit(keys[index].shape.in, old.frame(index), -1e-5);
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
        smoothAnchor(keys, index);
    }
    return KeyList(CurveKind::Scalar, keys);
}

} // namespace

bool followsPath(const Document& document, int clip, NodeId node)
{
    return fixedValue(document, *document.clips[clip], {node, Property::RoutePath}).x() != noNode;
}

std::function<std::shared_ptr<const Route>(double)> routesOf(const Document& document, int clip, NodeId node)
{
    const NodeId path = linkOf(document, *document.clips[clip], node, Property::RoutePath);
    if (path == noNode) {
        return [route = Trajectory(document, *document.clips[clip], node).route()](double) { return route; };
    }
    return [path, evaluator = std::make_shared<Evaluator>(excerpt(document, clip, {path}), 0)](double frame) {
        return evaluator->evaluate(frame).of(path).shape;
    };
}

std::shared_ptr<const Route> routeOf(const Document& document, int clip, NodeId node, double frame)
{
    return routesOf(document, clip, node)(frame);
}

void setConstantSpeed(Document& document, int clip, NodeId node)
{
    requireTimeable(document, clip, node);
    const ChannelId id{{node, Property::Progress}};
    const Clip& old = *document.clips[clip];
    const KeyShape straight{.tangent = Tangent::Linear};
    std::array ends{Key{old.start, scalarValue(0), straight},
                    Key{std::max(old.end, old.start + 1), scalarValue(1), straight}};
    if (const KeyList keys = old.channel(id) ? old.channel(id)->curve.keys : KeyList(); keys.size() > 1) {
        ends = {Key{keys.firstFrame(), keys.value(0), straight},
                Key{keys.lastFrame(), keys.value(keys.size() - 1), straight}};
    } else if (!followsPath(document, clip, node)) {
        const std::vector<double> frames = travelled(document, clip, node).frames();
        ends[0].frame = frames.front();
        ends[1].frame = frames.back();
    }
    document.clips[clip].edit().channels[id].curve.keys = KeyList(CurveKind::Scalar, ends);
}

double separateTiming(Document& document, int clip, NodeId node, double tolerance)
{
    const ChannelId id{{node, Property::Progress}};
    if (document.clips[clip]->channel(id)) {
        return 0;
    }
    if (followsPath(document, clip, node)) {
        throw Error(QString("“%1” stands still on its path. Key its progress, or choose Constant Speed")
                        .arg(document.node(node).name));
    }
    requireTimeable(document, clip, node);
    const Trajectory trajectory = travelled(document, clip, node);
    const Route& route = *trajectory.route();
    const std::vector<double>& frames = trajectory.frames();
    const Motion motion{CurveKind::Scalar,
                        [&](double frame, const Value&) { return scalarValue(route.progressOf(frame)); }};
    const Fit fit = fitKeys(motion, frames, Value::Zero(), tolerance * trajectory.size() / route.length());
    std::vector<Key> keys = fit.keys.all();
    for (Key& key : std::span(keys).subspan(1, keys.size() - 2)) {
        key.shape.anchor = std::ranges::binary_search(frames, key.frame) ? std::optional(key.frame) : std::nullopt;
    }
    document.clips[clip].edit().channels[id] = {{KeyList(CurveKind::Scalar, keys)}};
    return fit.error * route.length();
}

void removeRetiming(Document& document, int clip, NodeId node)
{
    const Address progress{node, Property::Progress};
    const Value fixed = fixedValue(document, *document.clips[clip], progress);
    const bool own = document.clips[clip]->fixed.contains(progress);
    removeAnimation(document, {clip}, {&progress, 1});
    storeForClip(document, clip, progress, fixed);
    if (!own) {
        document.clips[clip].edit().fixed.erase(progress);
    }
}

void anchorPlaces(Document& document, int clip, NodeId node, const std::map<double, double>& framesByProgress)
{
    separateTiming(document, clip, node);
    requireTimeable(document, clip, node);
    const ChannelId id{{node, Property::Progress}};
    Curve curve = playedCurve(*document.clips[clip], id);
    const auto isWanted = [&](double progress) {
        const auto next = framesByProgress.lower_bound(progress - samePlace);
        return next != framesByProgress.end() && next->first <= progress + samePlace;
    };
    // If another place is keyed on one of the frames, that key gives way to the new place.
    for (const auto& [progress, frame] : framesByProgress) {
        const auto index = curve.keys.indexAt(frame);
        if ((index && !isWanted(curve.keys.value(*index).x())) || !frameOfValue(curve, progress, frame)) {
            const bool inner = index && *index > 0 && *index + 1 < curve.keys.size();
            curve = inner
                ? Curve{curve.keys.changed(std::array{curve.keys.frame(*index)}, {}), curve.before, curve.after}
                : withValue(curve, frame, scalarValue(progress));
        }
    }
    std::map<double, double> anchors;
    for (const auto& [progress, frame] : framesByProgress) {
        const double now = frameOfValue(curve, progress, frame).value_or(frame);
        curve = withInsertedKey(curve, now);
        const int index = curve.keys.countUpTo(now + frameTolerance) - 1;
        Key key = curve.keys.key(index);
        key.value = scalarValue(progress);
        if (index > 0 && index + 1 < curve.keys.size()) {
            key.shape.anchor = routeOf(document, clip, node, frame)->parameterOf(progress);
        }
        curve.keys = curve.keys.with(key);
        anchors.try_emplace(key.frame, frame);
    }
    for (int index = 0; index < curve.keys.size(); ++index) {
        if (index == 0 || index + 1 == curve.keys.size() || curve.keys.style(index).anchor) {
            anchors.try_emplace(curve.keys.frame(index), curve.keys.frame(index));
        }
    }
    replaceKeys(document, clip, id, stretchedBetween(curve.keys, anchors));
}

void anchorKeys(Document& document, int clip, NodeId node, const std::map<double, double>& framesByKey)
{
    const auto route = routeOf(document, clip, node, 0);
    std::map<double, double> places;
    for (const auto& [key, frame] : framesByKey) {
        places.try_emplace(route->progressOf(key), frame);
    }
    anchorPlaces(document, clip, node, places);
}

} // namespace keyarc
