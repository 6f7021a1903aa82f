#include "core/eval/Looping.h"

#include "core/curve/Fitting.h"
#include "core/curve/Retiming.h"

#include <utility>

namespace keyarc {
namespace {

/// What each cycle adds to a channel: the clip's root motion on a position or, on an angle or on progress, the whole
/// turns or laps between the keys at `opening` and one period later. A reference's frame gains all that
/// lies between them. If either key is missing, it is `otherwise`.
double gainOf(const Clip& clip, const ChannelId& id, const KeyList& keys, double opening, double otherwise = 0)
{
    if (id.address == timeWarpAddress) {
        return clip.period();
    }
    const double round = id.address.property == Property::Progress ? 1 : 360;
    const bool playsOn = id.address.property == Property::ReferenceFrame;
    if (id.address.property != Property::Progress && !infoOf(id.address.property).isTurn() && !playsOn) {
        return id.layer == baseLayer ? clip.rootMotionOf(id.address) : 0;
    }
    const auto first = keys.indexAt(opening);
    const auto last = keys.indexAt(opening + clip.period());
    if (!first || !last) {
        return otherwise;
    }
    const double change = (keys.value(*last) - keys.value(*first)).x();
    return playsOn ? change : round * std::round(change / round);
}

Key roundsLater(Key key, double rounds, double period, double gain)
{
    key.frame += rounds * period;
    key.value.x() += rounds * gain;
    return key;
}

Curve looped(const Clip& clip, const ChannelId& id, const Curve& curve)
{
    const KeyList& keys = curve.keys;
    const int first = keys.countUpTo(clip.start - frameTolerance);
    const int count = keys.countUpTo(clip.end + frameTolerance) - first;
    // With no key in range, the value at the start stands for the whole cycle.
    const Interpolation still = infoOf(id.address.property).isDiscrete() ? Interpolation::Step : Interpolation::Spline;
    const Key opening = count > 0 ? keys.key(first) : Key{clip.start, evaluate(curve, clip.start), {still}};
    const double gain = gainOf(clip, id, keys, opening.frame);
    const Key closing = roundsLater(opening, 1, clip.period(), gain);

    const Extrapolation repeat = gain == 0 ? Extrapolation::Cycle : Extrapolation::CycleOffset;
    if (count == keys.size() && keys.key(count - 1) == closing) {
        return {keys, repeat, repeat};
    }
    std::vector<double> outside = keys.frames();
    outside.erase(outside.begin() + first, outside.begin() + first + count);
    return {keys.changed(outside, std::array{opening, closing}), repeat, repeat};
}

/// The same closed cycle of keys, reordered to start at its first key in the clip's range.
KeyList turnedIntoRange(const Clip& clip, const ChannelId& id, const KeyList& loop)
{
    const double gain = gainOf(clip, id, loop, loop.firstFrame());
    std::vector<Key> keys = loop.all();
    keys.pop_back();
    for (Key& key : keys) {
        key = roundsLater(key, -std::floor((key.frame - clip.start + frameTolerance) / clip.period()), clip.period(),
                          gain);
    }
    std::ranges::rotate(keys, std::ranges::min_element(keys, {}, &Key::frame));
    keys.push_back(roundsLater(keys.front(), 1, clip.period(), gain));
    return KeyList(loop.kind(), keys);
}

bool holds(const KeyList& keys, const Key& key)
{
    const auto index = keys.indexAt(key.frame);
    return index && (keys.value(*index) - key.value).norm() <= 1e-13 * std::max(key.value.norm(), 1.0)
        && keys.shape(*index) == key.shape;
}

/// Wraps the keys into one period. Where two land on the same frame, an edited key wins over one that is in `old`.
std::vector<Key> wrapped(const Clip& clip, const std::vector<Key>& keys, const KeyList& old, double gain)
{
    std::vector<std::pair<Key, bool>> all;
    all.reserve(keys.size());
    for (const Key& key : keys) {
        const double rounds = std::floor((key.frame - clip.start + frameTolerance) / clip.period());
        all.emplace_back(roundsLater(key, -rounds, clip.period(), gain), !holds(old, key));
    }
    std::ranges::stable_sort(
        all, [](const auto& a, const auto& b) { return a.first.frame < b.first.frame - frameTolerance; });
    std::vector<Key> result;
    bool lastChanged = false;
    for (const auto& [key, changed] : all) {
        if (result.empty() || key.frame - result.back().frame > 2 * frameTolerance) {
            result.push_back(key);
            lastChanged = changed;
        } else if (changed && !std::exchange(lastChanged, true)) {
            result.back() = key;
        } else if (KeyShape& shape = result.back().shape;
                   changed && shape.tangent == Tangent::Free && key.shape.tangent == Tangent::Free) {
            shape.in = key.shape.in; // A segment arrives at the later of the two keys, so its in handle is used.
        }
    }
    return result;
}

} // namespace

Curve playedCurve(const Clip& clip, const ChannelId& id, const Channel& channel)
{
    Curve curve = clip.period() > 0 ? looped(clip, id, channel.curve) : channel.curve;
    if (channel.offset != 0) {
        curve.keys = retimed(curve, {.shift = channel.offset});
        curve.keys = clip.period() > 0 ? turnedIntoRange(clip, id, curve.keys) : curve.keys;
    }
    return curve;
}

Curve playedCurve(const Clip& clip, const ChannelId& id)
{
    return playedCurve(clip, id, clip.channels.at(id));
}

KeyList storedKeys(const Clip& clip, const ChannelId& id, const Channel& channel, const KeyList& edited)
{
    if (edited.empty() || (clip.period() <= 0 && channel.offset == 0)) {
        return edited;
    }
    const KeyList& stored = channel.curve.keys;
    const KeyList undelayed = channel.offset == 0 ? edited : retimed({edited}, {.shift = -channel.offset});
    std::vector<Key> keys = undelayed.all();
    KeyList old = stored;
    if (clip.period() > 0) {
        old = looped(clip, id, channel.curve).keys;
        const KeyList shown =
            channel.offset == 0 ? old : retimed(playedCurve(clip, id, channel), {.shift = -channel.offset});
        const double gain = gainOf(clip, id, undelayed, shown.firstFrame(), gainOf(clip, id, old, old.firstFrame()));
        keys = wrapped(clip, keys, shown, gain);
        keys.push_back(roundsLater(keys.front(), 1, clip.period(), gain));
    }
    // Only the differences are written, so that the chunks which did not change stay shared.
    std::vector<double> removed = old.frames();
    std::erase_if(removed, [&](double frame) {
        const auto next = std::ranges::lower_bound(keys, frame - frameTolerance, {}, &Key::frame);
        return next != keys.end() && next->frame <= frame + frameTolerance;
    });
    std::erase_if(keys, [&](const Key& key) { return holds(stored, key); });
    return stored.changed(removed, keys);
}

double keyedFrame(const Clip& clip, const Curve& played, double frame)
{
    return clip.period() > 0 ? repeatedFrame(played, frame) : frame;
}

KeyList withSeamHandle(const KeyList& keys)
{
    if (keys.size() < 2) {
        return keys;
    }
    const Curve curve{keys};
    Key first = keys.key(0);
    first.shape.out = handleAt(curve, 0, Side::Out);
    first.shape.in = handleAt(curve, keys.size() - 1, Side::In);
    first.shape.tangent = Tangent::Free;
    first.shape.broken = !first.shape.in.scaled(first.shape.out.frames)
                              .value.isApprox(first.shape.out.scaled(first.shape.in.frames).value, 1e-3);
    return keys.with(first);
}

std::vector<double> flightEdgesOf(const Clip& clip)
{
    std::vector<double> frames;
    for (const Flight& flight : clip.flights) {
        for (const double edge :
             {flight.start - flight.easeIn, flight.start, flight.end, flight.end + flight.easeOut}) {
            frames.push_back(edge + clip.roundsTo({edge, edge}, (clip.start + clip.end) / 2) * clip.period());
        }
    }
    return frames;
}

std::vector<double> cornersOf(const Clip& clip)
{
    std::vector<double> frames = clip.strips.motion ? clip.strips.motion->breaks() : std::vector<double>();
    for (const Plant& plant : clip.plants) {
        frames.insert(frames.end(), {plant.start - plant.easeIn, plant.start, plant.end, plant.end + plant.easeOut});
    }
    std::ranges::copy(flightEdgesOf(clip), std::back_inserter(frames));
    KeyList last;
    for (const auto& [id, channel] : clip.channels) {
        if (const KeyList keys = playedCurve(clip, id, channel).keys; !keys.hasTimesOf(last)) {
            std::ranges::copy(keys.frames(), std::back_inserter(frames));
            last = keys;
        }
    }
    return settledFrames(frames);
}

} // namespace keyarc
