#include "core/curve/Shaping.h"

#include "core/curve/Fitting.h"
#include "core/geometry/Route.h"

#include <algorithm>

namespace keyarc {
namespace {

/// De Casteljau's subdivision. Trims the inner handles of the two ends and returns the key between them.
Key splitBezier(const Segment& segment, double frame, Key& from, Key& to)
{
    const bool hermite = segment.kind == CurveKind::Rotation;
    const auto offset = [&](const Value& key, const Value& v) { return hermite ? hermiteOffset(key, v) : v; };
    const double t = segment.parameterAt(frame);
    std::array<Handle, 4> points{
        {{segment.start, segment.from},
         {segment.start + segment.out.frames, segment.from + offset(segment.from, segment.out.value)},
         {segment.end + segment.in.frames, segment.to + offset(segment.to, segment.in.value)},
         {segment.end, segment.to}}};
    for (const int count : {3, 2}) {
        for (int i = 0; i < count; ++i) {
            points[i] = {std::lerp(points[i].frames, points[i + 1].frames, t),
                         points[i].value + t * (points[i + 1].value - points[i].value)};
        }
    }
    Handle through{points[1].frames - points[0].frames, points[1].value - points[0].value};
    const Value value = points[0].value + t * through.value;
    if (hermite) {
        through.value = hermiteHandle(value, through.value);
    }
    from.shape.out = segment.out.scaled(t);
    to.shape.in = segment.in.scaled(1 - t);
    return {frame,
            value,
            {.interpolation = segment.interpolation,
             .tangent = Tangent::Free,
             .in = through.scaled(-t),
             .out = through.scaled(1 - t)}};
}

constexpr double turnTolerance = 0.02; // Degrees; under 0.05 with room for the gaps between samples.

/// The same rotation spline with the Bézier parameter as its time, in which it is smooth however the handles cross.
Segment untimed(Segment segment)
{
    segment.start = 0;
    segment.end = 1;
    segment.out.frames = 1.0 / 3;
    segment.in.frames = -1.0 / 3;
    return segment;
}

/// The part of a spherical spline between two parameters. It keeps the timing exactly, and the velocity at its ends.
Segment pieceOf(const Segment& whole, double first, double last)
{
    const Segment turn = untimed(whole);
    const Cubic time{{Vec3::Constant(whole.start), Vec3::Constant(whole.start + whole.out.frames),
                      Vec3::Constant(whole.end + whole.in.frames), Vec3::Constant(whole.end)}};
    const auto handleAt = [&](double t, double reach) {
        const double before = std::max(t - 1e-6, 0.0);
        const double after = std::min(t + 1e-6, 1.0);
        const Value velocity = difference(turn.kind, turn.at(before), turn.at(after)) / (after - before);
        return Handle{time.velocity(t).x(), velocity}.scaled(reach);
    };
    return {whole.kind,
            whole.interpolation,
            time.at(first).x(),
            time.at(last).x(),
            turn.at(first),
            turn.at(last),
            handleAt(first, (last - first) / 3),
            handleAt(last, (first - last) / 3)};
}

/// Extends `keys` to the parameter `last`, on `frame`. Part of a spherical spline is not exactly a spherical spline, so
/// the part is halved until it is within turnTolerance of `whole`.
void followSpherical(std::vector<Key>& keys, const Segment& whole, double first, double last, double frame)
{
    const Segment piece = pieceOf(whole, first, last);
    const Segment turn = untimed(whole);
    const Motion motion{whole.kind, [&](double t, const Value&) { return turn.at(std::lerp(first, last, t)); }};
    const double length = piece.end - piece.start;
    if (length > 1e-4 && last - first > 1.0 / 512 && worstError(untimed(piece), motion) > turnTolerance) {
        const double cut =
            length > 1.5 ? std::round(piece.start + length / 2) : pieceOf(whole, first, (first + last) / 2).end;
        followSpherical(keys, whole, first, whole.parameterAt(cut), cut);
        followSpherical(keys, whole, whole.parameterAt(cut), last, frame);
        return;
    }
    keys.back().shape.out = piece.out;
    keys.push_back({frame, piece.to, {.tangent = Tangent::Free, .in = piece.in}});
}

/// The keys that replace the two end keys of a spherical segment, including a new one on `frame`.
std::vector<Key> splitSpherical(const Segment& segment, double frame, const Key& from, Key to)
{
    std::vector<Key> keys{from};
    followSpherical(keys, segment, 0, segment.parameterAt(frame), frame);
    followSpherical(keys, segment, segment.parameterAt(frame), 1, segment.end);
    to.shape.in = keys.back().shape.in;
    keys.back() = to;
    return keys;
}

/// Adds keys to the eased rotation segment that starts at `frame` until it is within turnTolerance of `original`.
void refine(Curve& curve, const Curve& original, double frame)
{
    const int index = curve.keys.countUpTo(frame) - 1;
    const Segment segment = segmentAt(curve, index);
    const Motion motion{CurveKind::Rotation, [&](double at, const Value&) { return evaluate(original, at); }};
    if (worstError(segment, motion) <= turnTolerance) {
        return;
    }
    const std::array ends{segment.start, segment.end};
    std::vector<Key> keys = fitKeys(motion, ends, segment.from, turnTolerance).keys.all();
    const auto keepOuterSide = [&](Key& fitted, int existing, Side outer) {
        const Key old = freedKey(curve, existing);
        const Handle inner = fitted.shape.handle(opposite(outer));
        const Interpolation interpolation = outer == Side::In ? fitted.shape.interpolation : old.shape.interpolation;
        fitted = old;
        fitted.shape.interpolation = interpolation;
        fitted.shape.handle(opposite(outer)) = inner;
        fitted.shape.tidy();
    };
    keepOuterSide(keys.front(), index, Side::In);
    keepOuterSide(keys.back(), index + 1, Side::Out);
    curve.keys = curve.keys.changed({}, keys);
}

/// If a new neighbour has moved a used handle of a key at one of `indices`, gives that key free handles as they were in
/// `original`.
void restoreHandles(Curve& curve, const Curve& original, std::initializer_list<int> indices)
{
    for (const int index : indices) {
        const int now = curve.keys.countUpTo(original.keys.frame(index)) - 1;
        const auto moved = [&](Side side) {
            return isHandleUsed(original, index, side) && handleAt(curve, now, side) != handleAt(original, index, side);
        };
        const KeyShape shape = curve.keys.shape(now);
        if ((shape.tangent != Tangent::Free || !shape.weighted) && (moved(Side::In) || moved(Side::Out))) {
            Key key = freedKey(original, index);
            key.shape.interpolation = curve.keys.style(now).interpolation;
            key.shape.easing = curve.keys.style(now).easing;
            curve.keys = curve.keys.with(key);
        }
    }
}

/// Shortens the free handles on either side of a new key at `frame`, so that each keeps its fraction of its segment.
void shortenHandlesAround(Curve& curve, double frame)
{
    const int next = curve.keys.countUpTo(frame);
    if (next > 0 && next < curve.keys.size()) {
        std::array ends{curve.keys.key(next - 1), curve.keys.key(next)};
        const double share = (frame - ends[0].frame) / (ends[1].frame - ends[0].frame);
        ends[0].shape.out = ends[0].shape.out.scaled(share);
        ends[1].shape.in = ends[1].shape.in.scaled(1 - share);
        curve.keys = curve.keys.changed({}, ends);
    }
}

/// Splits an eased segment's preset between the two sides of a new key, so that the motion does not ease twice.
void shareEasing(Curve& curve, Key& key)
{
    const int index = curve.keys.countUpTo(key.frame) - 1;
    if (index < 0 || index + 1 == curve.keys.size() || key.shape.interpolation != Interpolation::Ease) {
        return;
    }
    const Segment segment = segmentAt(curve, index);
    const Easing& whole = segment.easing;
    const double cut =
        std::lerp(whole.part[0], whole.part[1], (key.frame - segment.start) / (segment.end - segment.start));
    const auto stretch = [&](double first, double last, const Value& from, const Value& to) {
        // A monotonic preset is rescaled to the new end values.
        const double rise = whole.at(last) - whole.at(first);
        const bool scales = whole.shape <= EaseShape::Cubic && rise > 1e-6;
        return Easing{
            whole.shape,   whole.ends,
            {first, last}, (scales ? Value(difference(curve.kind(), from, to) / rise) : segment.swing()).head<3>(),
            whole.amount,  whole.wobbles};
    };
    Key before = curve.keys.key(index);
    before.shape.easing = stretch(whole.part[0], cut, segment.from, key.value);
    key.shape.easing = stretch(cut, whole.part[1], key.value, segment.to);
    curve.keys = curve.keys.with(before);
}

Curve extendedTo(const Curve& curve, double frame)
{
    const bool early = frame < curve.keys.firstFrame();
    const int end = early ? 0 : curve.keys.size() - 1;
    const Extrapolation mode = early ? curve.before : curve.after;
    Key added{frame, evaluate(curve, frame), {curve.keys.style(end).interpolation}};
    Key old = curve.keys.key(end);
    Interpolation& between = (early ? added : old).shape.interpolation;
    const bool level = mode != Extrapolation::Linear || curve.keys.size() == 1;
    if (!level || between == Interpolation::Ease || (isCurved(between) && old.shape.tangent != Tangent::Auto)) {
        between = Interpolation::Linear;
    }
    old.shape.tidy();
    if (level) {
        added.value = old.value;
    }
    std::vector<Key> keys{old, added};
    if (!level && curve.kind() == CurveKind::Rotation) {
        // Neighbouring keys join the short way, so a spin needs one every half turn.
        const Value slope = segmentAt(curve, early ? 0 : end - 1).slope(early ? Side::Out : Side::In);
        const int hops = static_cast<int>(std::min(slope.norm() * std::abs(frame - old.frame) / 170, 1e4)) + 1;
        for (int hop = 1; hop < hops; ++hop) {
            const double at = std::lerp(old.frame, frame, static_cast<double>(hop) / hops);
            keys.push_back({at, evaluate(curve, at), {Interpolation::Linear}});
        }
    }
    std::ranges::sort(keys, {}, &Key::frame);
    Curve result = curve;
    result.keys = curve.keys.changed({}, keys);
    restoreHandles(result, curve, {0, curve.keys.size() - 1});
    return result;
}

} // namespace

Curve withValue(Curve curve, double frame, Value value)
{
    Key key{frame};
    if (!curve.keys.empty()) {
        if (curve.kind() == CurveKind::Rotation && value.dot(evaluate(curve, frame)) < 0) {
            value = -value; // Hermite segments follow the sign.
        }
        if (const auto index = curve.keys.indexAt(frame)) {
            key = curve.keys.key(*index);
        } else {
            const KeyShape neighbour = curve.keys.shape(std::max(curve.keys.countUpTo(frame) - 1, 0));
            key.shape.interpolation = neighbour.interpolation;
            key.shape.easing = {.shape = neighbour.easing.shape,
                                .ends = neighbour.easing.ends,
                                .amount = neighbour.easing.amount,
                                .wobbles = neighbour.easing.wobbles};
            key.value = value;
            shortenHandlesAround(curve, frame);
            shareEasing(curve, key);
        }
    }
    key.value = value;
    curve.keys = curve.keys.with(key);
    return curve;
}

bool isInLine(const Handle& in, const Handle& out)
{
    const Value a = in.value * out.frames;
    const Value b = out.value * in.frames;
    return (a - b).norm() <= 1e-6 * (a.norm() + b.norm()) + 1e-12;
}

Key freedKey(const Curve& curve, int index)
{
    Key key = curve.keys.key(index);
    key.shape.in = handleAt(curve, index, Side::In);
    key.shape.out = handleAt(curve, index, Side::Out);
    key.shape.weighted = true;
    if (key.shape.tangent != Tangent::Free) {
        key.shape.tangent = Tangent::Free;
        key.shape.broken = !isInLine(key.shape.in, key.shape.out);
    }
    return key;
}

Key keyWithHandle(const Curve& curve, int index, Side side, Handle handle)
{
    constexpr double shortest = 0.01; // Frames; keeps the slope finite.
    Key key = freedKey(curve, index);
    key.shape.weighted = curve.keys.style(index).weighted;
    const double direction = side == Side::In ? -1 : 1;
    handle.frames = direction * std::max(direction * handle.frames, shortest);
    key.shape.handle(side) = handle;
    if (!key.shape.broken) {
        Handle& other = key.shape.handle(opposite(side));
        other = handle.scaled(other.frames / handle.frames);
    }
    return key;
}

bool isHandleUsed(const Curve& curve, int index, Side side)
{
    const int segment = side == Side::In ? index - 1 : index;
    return segment >= 0 && segment < curve.keys.size() - 1 && isCurved(curve.keys.style(segment).interpolation);
}

Curve withInsertedKey(const Curve& curve, double frame)
{
    frame = repeatedFrame(curve, frame);
    if (curve.keys.indexAt(frame)) {
        return curve;
    }
    const int index = curve.keys.countUpTo(frame) - 1;
    const int last = curve.keys.size() - 1;
    if (index < 0 || index == last) {
        return extendedTo(curve, frame);
    }
    const Segment segment = segmentAt(curve, index);
    const bool turns = segment.kind == CurveKind::Rotation;
    Curve result = curve;
    if (turns && segment.interpolation == Interpolation::Spline) {
        result.keys =
            curve.keys.changed({}, splitSpherical(segment, frame, freedKey(curve, index), freedKey(curve, index + 1)));
    } else if (isCurved(segment.interpolation)) {
        Key from = freedKey(curve, index);
        Key to = freedKey(curve, index + 1);
        const Key middle = splitBezier(segment, frame, from, to);
        result.keys = curve.keys.changed({}, std::array{from, middle, to});
    } else {
        std::array keys{curve.keys.key(index), Key{frame, segment.at(frame), {segment.interpolation}}};
        if (segment.interpolation == Interpolation::Ease) {
            Easing cut = segment.easing;
            cut.swing = segment.swing().head<3>();
            keys[0].shape.easing = keys[1].shape.easing = cut;
            keys[0].shape.easing.part[1] = keys[1].shape.easing.part[0] =
                std::lerp(cut.part[0], cut.part[1], (frame - segment.start) / (segment.end - segment.start));
        }
        result.keys = curve.keys.changed({}, keys);
    }
    restoreHandles(result, curve, {index, index + 1, 0, last});
    if (turns && segment.interpolation == Interpolation::Ease) {
        refine(result, curve, frame);
        refine(result, curve, segment.start);
        // If the curve cycles, the added keys may be neighbours of its end keys.
        restoreHandles(result, curve, {0, last});
    }
    return result;
}

} // namespace keyarc
