#include "core/motion/Track.h"

namespace keyarc {
namespace {

Curve looped(const Curve& curve, const Clip& clip, double stride)
{
    const KeyList& keys = curve.keys;
    const int first = keys.countUpTo(clip.start - frameTolerance);
    // With no key in range, the value at the start stands for the whole cycle.
    const bool inRange = first < keys.size() && keys.frame(first) <= clip.end + frameTolerance;
    const Key opening = inRange ? keys.key(first) : Key{clip.start, evaluate(curve, clip.start)};
    Key closing = opening;
    closing.frame += clip.period();
    closing.value.x() += stride;

    std::vector<double> outside = keys.frames();
    outside.erase(outside.begin() + first, outside.begin() + keys.countUpTo(clip.end + frameTolerance));
    const Extrapolation repeat = stride == 0 ? Extrapolation::Cycle : Extrapolation::CycleOffset;
    return {keys.changed(outside, std::array{opening, closing}), repeat, repeat};
}

} // namespace

Value Track::at(double frame) const
{
    return evaluate(curve, frame);
}

Track trackOf(const Clip& clip, const ChannelId& id, const Channel& channel)
{
    const double stride = id.layer == baseLayer ? clip.strideOf(id.address) : 0;
    return {id, clip.period() > 0 ? looped(channel.curve, clip, stride) : channel.curve};
}

Value addLayer(CurveKind kind, const Value& below, const Value& layer, double weight)
{
    const Value nothing = kind == CurveKind::Rotation ? Value(0, 0, 0, 1) : Value(0, 0, 0, 0);
    return advanced(kind, below, weight * difference(kind, nothing, layer));
}

Value fixedValue(const Document& document, const Clip& clip, const Address& address)
{
    const auto own = clip.fixed.find(address);
    return own == clip.fixed.end() ? document.stored(address) : own->second;
}

Value playedValue(const Document& document, const Clip& clip, const Address& address, double frame, int belowLayer)
{
    const PropertyInfo& info = infoOf(address.property);
    Value value = fixedValue(document, clip, address);
    for (auto at = clip.channels.lower_bound({address}); at != clip.channels.lower_bound({address, belowLayer}); ++at) {
        const Value own = trackOf(clip, at->first, at->second).at(frame);
        if (const int layer = at->first.layer; layer == baseLayer) {
            value = own;
        } else {
            const double weight = playedValue(document, clip, {layer, Property::LayerWeight}, frame).x();
            value = addLayer(info.curveKind(), value, own, weight);
        }
        value.x() = info.constrain(value.x());
    }
    return value;
}

Value shownValue(const Document& document, const Clip& clip, const Address& address, double frame)
{
    const AddressValues* changes = clip.unkeyedAt(frame);
    return changes && changes->contains(address) ? changes->at(address) : playedValue(document, clip, address, frame);
}

} // namespace keyarc
