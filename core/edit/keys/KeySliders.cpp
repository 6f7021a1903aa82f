#include "core/edit/keys/KeySliders.h"

#include "core/eval/Looping.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

/// Where one key is headed, as a function of its frame, and how far it goes.
struct SlideTarget {
    std::function<Value(double frame)> at;
    double share = 0;
};

/// Pushes and eases. At an end of a curve, the run's own last key stands in for its neighbour.
SlideTarget betweenNeighbours(const Curve& curve, int index, std::pair<int, int> run, KeySlider slider, double amount)
{
    const Key before = curve.keys.key(std::max(run.first - 1, 0));
    const Key after = curve.keys.key(std::min(run.second + 1, curve.keys.size() - 1));
    if (slider == KeySlider::Push) {
        const Value slope =
            difference(curve.kind(), before.value, after.value) / std::max(after.frame - before.frame, frameTolerance);
        return {[=, kind = curve.kind()](double frame) {
                    return advanced(kind, before.value, slope * (frame - before.frame));
                },
                -amount};
    }
    const double first = curve.keys.frame(run.first);
    const double last = curve.keys.frame(run.second);
    const double away =
        last > first ? std::abs(curve.keys.frame(index) - (amount < 0 ? first : last)) / (last - first) : 0;
    return {[value = (amount < 0 ? before : after).value](double) { return value; },
            std::pow(std::abs(amount), 1 + 2 * away)};
}

Key slid(Key key, CurveKind kind, const SlideTarget& target)
{
    constexpr double step = 1e-3;
    const Value goal = target.at(key.frame);
    for (const Side side : {Side::In, Side::Out}) {
        if (Handle& handle = key.shape.handle(side); key.shape.tangent == Tangent::Free) {
            const Value slope = difference(kind, target.at(key.frame - step), target.at(key.frame + step)) / (2 * step);
            handle.value += target.share * (slope * handle.frames - handle.value);
        }
    }
    key.value = advanced(kind, key.value, target.share * difference(kind, key.value, goal));
    key.shape.angles.setZero();
    return key;
}

} // namespace

void slideKeys(Document& document, int clip, KeySelection& selection, KeySlider slider, double amount)
{
    const Document source = document;
    const Clip& old = *source.clips[clip];
    std::map<ChannelId, std::vector<std::pair<int, int>>> runs;
    std::map<ChannelId, Curve> frozen;
    for (const auto& [id, frames] : selection.asKeyValueRange()) {
        runs[id] = runsOf(playedCurve(old, id).keys, frames);
        if (Channel channel = *old.channel(id); channel.frozen) {
            channel.curve = *channel.frozen;
            frozen[id] = playedCurve(old, id, channel);
        }
    }
    const auto targetOf = [&](const ChannelId& id, const Curve& curve, int index) -> SlideTarget {
        switch (slider) {
        case KeySlider::Default: {
            const bool adds = id.layer != baseLayer && !old.layer(id.layer).overrides;
            return {[value = adds ? noChange(curve.kind()) : source.stored(id.address)](double) { return value; },
                    amount};
        }
        case KeySlider::Frozen:
            return {
                [&copy = frozen.contains(id) ? frozen.at(id) : curve](double frame) { return evaluate(copy, frame); },
                amount};
        case KeySlider::Offset: return {[&](double frame) { return evaluate(curve, frame - amount); }, 1};
        default:
            return betweenNeighbours(curve, index,
                                     *std::ranges::lower_bound(runs.at(id), index, {}, &std::pair<int, int>::second),
                                     slider, amount);
        }
    };
    changeKeys(document, clip, selection, [&](const ChannelId& id, const Curve& curve, int index) {
        const PropertyInfo& info = infoOf(id.address.property);
        if (amount == 0 || info.isDiscrete()) {
            return curve.keys.key(index);
        }
        Key key = slid(curve.keys.key(index), curve.kind(), targetOf(id, curve, index));
        key.value.x() = id.layer == baseLayer ? info.constrain(key.value.x()) : key.value.x();
        return key;
    });
}

} // namespace keyarc
