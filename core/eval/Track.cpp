#include "core/eval/Track.h"

#include "core/curve/Jumps.h"
#include "core/eval/Looping.h"

namespace keyarc {

Value Track::at(double time, double frame) const
{
    if (mutedAt && id.layer != baseLayer) {
        return noChange(curve.kind());
    }
    time = mutedAt.value_or(time);
    const Value keyed = time == frame || mutedAt ? evaluate(curve, time) : evaluateUnbroken(curve, time, frame);
    return noise ? advanced(curve.kind(), keyed, noiseAt(*noise, curve.kind(), time, period)) : keyed;
}

Track trackOf(const Clip& clip, const ChannelId& id, const Channel& channel)
{
    return {id, playedCurve(clip, id, channel), channel.noise, channel.mutedAt, clip.period()};
}

Value noChange(CurveKind kind)
{
    return {0, 0, 0, kind == CurveKind::Rotation ? 1.0 : 0.0};
}

Value addLayer(CurveKind kind, const Value& below, const Value& layer, double weight)
{
    return advanced(kind, below, weight * difference(kind, noChange(kind), layer));
}

Value applyLayer(CurveKind kind, bool overrides, const Value& below, const Value& layer, double weight)
{
    if (!overrides) {
        return addLayer(kind, below, layer, weight);
    }
    return weight == 1 ? layer : advanced(kind, below, weight * difference(kind, below, layer));
}

Value fixedValue(const Document& document, const Clip& clip, const Address& address)
{
    const auto own = clip.fixed.find(address);
    return own == clip.fixed.end() ? document.stored(address) : own->second;
}

Stack::Stack(const Document& document, const Clip& clip, const Address& address, int belowLayer)
    : m_info(&infoOf(address.property))
    , m_fixed(fixedValue(document, clip, address))

{
    if (clip.stripsPlay(address)) {
        m_strips = clip.strips.motion;
        m_stripIndex = std::ranges::lower_bound(clip.stripAddresses(), address) - clip.stripAddresses().begin();
    }
    for (const auto& [id, channel] : clip.channels.between({address}, {address, belowLayer})) {
        if (id.layer == baseLayer && !m_strips) {
            m_tracks.push_back(trackOf(clip, id, channel));
        } else if (id.layer != baseLayer && clip.plays(id.layer) && !channel.mutedAt) {
            const Layer& layer = clip.layer(id.layer);
            m_tracks.push_back(trackOf(clip, id, channel));
            m_weights.emplace_back(document, clip, Address{id.layer, Property::LayerWeight});
            m_blends.emplace_back(layer.overrides, maskWeight(layer.mask, address.owner));
        }
    }
}

Value Stack::at(double time, double frame) const
{
    Value value = m_strips ? (*m_strips->sample(time, frame))[m_stripIndex] : m_fixed;
    for (std::size_t above = 0; const Track& track : m_tracks) {
        if (track.id.layer == baseLayer) {
            value = track.at(time, frame);
        } else {
            const auto [overrides, masked] = m_blends[above];
            const Value weight = m_weights[above].at(time, frame);
            value = applyLayer(m_info->curveKind(), overrides, value, track.at(time, frame), masked * weight.x());
            ++above;
        }
        value.x() = m_info->constrain(value.x());
    }
    return value;
}

Value playedValue(const Document& document, const Clip& clip, const Address& address, double frame)
{
    const auto warp = clip.shownWarpOf(address);
    return Stack(document, clip, address).at(warp ? warp->ownAt(frame) : frame);
}

Value shownValue(const Document& document, const Clip& clip, const Address& address, double frame)
{
    const AddressValues* changes = clip.unkeyedAt(frame);
    return changes && changes->contains(address) ? changes->at(address) : playedValue(document, clip, address, frame);
}

} // namespace keyarc
