#include "core/edit/clips/Relayering.h"

#include "core/base/Error.h"
#include "core/curve/Fitting.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <ranges>

namespace keyarc {
namespace {

/// Converts a copied value, given its frame.
using LayerConversion = std::function<Value(double, const Value&)>;

/// Frames from `frame` to the nearest key on one side, which is -1 or 1; infinite if there is none.
double distanceToKey(const KeyList& keys, double frame, double side, double period)
{
    double nearest = HUGE_VAL;
    for (const double key : keys.frames()) {
        double distance = side * (key - frame);
        distance -= period > 0 ? period * std::floor((distance - frameTolerance) / period) : 0;
        nearest = distance > frameTolerance ? std::min(nearest, distance) : nearest;
    }
    return nearest;
}

/// A layer's end keys hold for ever, so pasted keys would offset all the motion around them. These extra keys end the
/// effect where a paste on the base would: at the next key of the layers below. A lone pasted key is a correction, and
/// is left to hold.
std::vector<Key> fencesFor(const Clip& clip, const ChannelId& id, const KeyList& keys, std::span<const Track> below)
{
    const std::optional<Curve> own = clip.channel(id) ? std::optional(playedCurve(clip, id)) : std::nullopt;
    const double period = clip.period();
    double room = period > 0 ? period - (keys.lastFrame() - keys.firstFrame()) : HUGE_VAL;
    std::vector<Key> fences;
    for (const auto& [end, side] : {std::pair(keys.firstFrame(), -1.0), std::pair(keys.lastFrame(), 1.0)}) {
        double distance = HUGE_VAL;
        for (const Track& track : below) {
            distance = std::min(distance, distanceToKey(track.curve.keys, end, side, period));
        }
        if (keys.size() > 1 && distance < room - frameTolerance
            && (!own || std::isinf(distanceToKey(own->keys, end, side, period)))) {
            const double frame = end + side * distance;
            fences.push_back({frame, own ? evaluate(*own, frame) : noChange(keys.kind())});
            room -= distance;
        }
    }
    return fences;
}

/// The same keys and shapes with converted values or, if those miss the converted motion by more than `tolerance`, a
/// new fit. `gain` is the conversion's factor on slopes. `fences` are added outside the keys.
KeyList convertedKeys(const KeyList& copied, const LayerConversion& convert, double gain, std::span<const Track> below,
                      double tolerance, std::span<const Key> fences = {})
{
    const Curve original{copied};
    const Motion motion{copied.kind(),
                        [&](double frame, const Value&) { return convert(frame, evaluate(original, frame)); }};
    std::vector<Key> keys = copied.all();
    for (Key& key : keys) {
        key.value = convert(key.frame, key.value);
        key.shape.in.value *= gain;
        key.shape.out.value *= gain;
        key.shape.angles.setZero();
    }
    const Curve plain{KeyList(copied.kind(), keys).changed({}, fences)};
    const int first = plain.keys.countUpTo(copied.firstFrame()) - 1;
    if (std::ranges::all_of(std::views::iota(first, first + copied.size() - 1),
                            [&](int index) { return worstError(segmentAt(plain, index), motion) <= tolerance; })) {
        return plain.keys;
    }
    std::vector<double> breaks = copied.frames();
    for (const Track& track : below) {
        std::ranges::copy_if(track.curve.keys.frames(), std::back_inserter(breaks),
                             [&](double frame) { return frame > copied.firstFrame() && frame < copied.lastFrame(); });
    }
    return fitKeys(motion, settledFrames(breaks), Value::Zero(), tolerance).keys.changed({}, fences);
}

} // namespace

double fullWeight(const Document& document, const Clip& clip, int layer)
{
    const ChannelId weight{{layer, Property::LayerWeight}};
    double most = playedValue(document, clip, weight.address, clip.start).x();
    for (const double frame : clip.channel(weight) ? playedCurve(clip, weight).keys.frames() : std::vector<double>()) {
        most = std::max(most, playedValue(document, clip, weight.address, frame).x());
    }
    return most;
}

KeyList relayered(const Document& document, const Clip& clip, const ChannelId& id, const KeyList& keys,
                  std::optional<double> added)
{
    const PropertyInfo& info = infoOf(id.address.property);
    const CurveKind kind = info.curveKind();
    const double tolerance = info.isAngular() ? 0.01 : 1e-4;
    if (id.layer == baseLayer) {
        if (!added) {
            return keys;
        }
        // The channel's noise stays on top of its keys.
        std::vector<Track> base;
        if (clip.channel(id)) {
            base.push_back({id, playedCurve(clip, id)});
        }
        const Value fixed = fixedValue(document, clip, id.address);
        const double gain = *added;
        const auto onBase = [&](double frame, const Value& value) {
            return addLayer(kind, base.empty() ? fixed : base.front().at(frame), value, gain);
        };
        return convertedKeys(keys, onBase, gain, base, tolerance);
    }
    const double weight = clip.plays(id.layer) ? fullWeight(document, clip, id.layer) : 0;
    if (weight < 1e-3) {
        throw Error(QString("“%1” is muted or has no weight, so it cannot be keyed. Choose another layer, or unmute it "
                            "and raise its weight")
                        .arg(clip.layer(id.layer).name));
    }
    const Stack below(document, clip, id.address, id.layer);
    if (clip.layer(id.layer).overrides) {
        const auto summed = [&](double frame, const Value& value) {
            return addLayer(kind, below.at(frame), value, added.value_or(1));
        };
        return added ? convertedKeys(keys, summed, *added, below.tracks(), tolerance) : keys;
    }
    if (added) {
        const double gain = *added / weight;
        const auto scaled = [&](double, const Value& value) { return addLayer(kind, noChange(kind), value, gain); };
        return gain == 1 ? keys : convertedKeys(keys, scaled, gain, {}, tolerance);
    }
    // A difference of whole turns changes no pose, and would spin the node as the layer fades.
    const double turns = info.isTurn() ? std::round((keys.value(0) - below.at(keys.firstFrame())).x() / 360) : 0;
    const auto onLayer = [&](double frame, const Value& value) {
        return advanced(kind, noChange(kind),
                        (difference(kind, below.at(frame), value) - scalarValue(360 * turns)) / weight);
    };
    return convertedKeys(keys, onLayer, 1 / weight, below.tracks(), tolerance,
                         fencesFor(clip, id, keys, below.tracks()));
}

} // namespace keyarc
