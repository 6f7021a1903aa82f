#include "core/edit/keys/Keying.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Retiming.h"
#include "core/curve/Shaping.h"
#include "core/edit/keys/ChannelKeys.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/rig/Feet.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <ranges>
#include <utility>

namespace keyarc {
namespace {

/// Its values are frames. No layer adds to them, and without keys time runs on.
bool isTimeCurve(const Address& address)
{
    return address == timeWarpAddress || address.property == Property::ReferenceFrame;
}

bool isSame(CurveKind kind, const Value& a, const Value& b)
{
    return difference(kind, a, b).norm() <= 1e-10 * (kind == CurveKind::Rotation ? 1 : std::max(1e-2, a.norm()));
}

void store(Document& document, int clip, const Address& address, const Value& value)
{
    const Owner owner = infoOf(address.property).owner;
    // A joint's own transform in the document is its rest pose, so posing stores it in the clip. Foot roll, IK blend
    // and curl are also part of one clip's pose.
    const bool poses = address.property == Property::IkRoll || address.property == Property::IkPivot
        || address.property == Property::IkBlend || address.property == Property::Curl
        || (infoOf(address.property).transform && document.node(address.owner).type == NodeType::Joint);
    if (owner == Owner::Layer || poses || document.clips[clip]->fixed.contains(address)) {
        document.clips[clip].edit().fixed[address] = value;
    } else {
        document.editValuesOf(address).set(address.property, address.index, value);
    }
}

void forgetUnkeyed(Clip& clip, const Address& address, std::optional<double> onlyFrame)
{
    for (auto at = clip.unkeyed.begin(); at != clip.unkeyed.end();) {
        if (at->first == onlyFrame.value_or(at->first)) {
            at->second.erase(address);
        }
        at = at->second.empty() ? clip.unkeyed.erase(at) : std::next(at);
    }
}

/// What the channel's own curve must give for the address to show `value`.
Value ownShare(const Document& document, const Clip& clip, const ChannelId& id, double frame, Value value)
{
    const CurveKind kind = infoOf(id.address.property).curveKind();
    const auto weightOf = [&](int layer) {
        const Address weight{layer, Property::LayerWeight};
        const AddressValues* changes = clip.unkeyedAt(clip.shownFrame(id.address, frame));
        const Value own =
            changes && changes->contains(weight) ? changes->at(weight) : Stack(document, clip, weight).at(frame);
        return clip.plays(layer) ? own.x() : 0;
    };
    for (const Layer& above : std::views::reverse(clip.layers)) {
        const ChannelId other{id.address, above.id};
        const Channel* channel = above.id > id.layer ? clip.channel(other) : nullptr;
        if (!channel || channel->mutedAt) {
            continue;
        }
        const double weight = weightOf(above.id) * maskWeight(above.mask, id.address.owner);
        const Value own = trackOf(clip, other, *channel).at(frame);
        if (above.overrides && weight > 0.999) {
            throw Error(QString("“%1” overrides %2 on this frame. Key that layer, or mute it")
                            .arg(above.name, document.titleOf(id.address)));
        }
        value = above.overrides ? advanced(kind, own, difference(kind, own, value) / (1 - weight))
                                : addLayer(kind, value, own, -weight);
    }
    if (id.layer != baseLayer) {
        value = layerValueFor(clip.layer(id.layer), id.address, Stack(document, clip, id.address, id.layer).at(frame),
                              value, weightOf(id.layer));
    }
    const Channel* channel = clip.channel(id);
    return channel && channel->noise ? advanced(kind, value, -noiseAt(*channel->noise, kind, frame, clip.period()))
                                     : value;
}

/// A channel's first key also sets every frame before it. So when a discrete value changes with no key before it, its
/// old value is keyed at the clip's start.
void keepSwitchBefore(Document& document, const EditContext& context, const ChannelId& id, const Value& value)
{
    const Clip& clip = *document.clips[context.clip];
    const bool first =
        !clip.channel(id) || (!clip.cycle && playedCurve(clip, id).keys.countUpTo(context.frame + frameTolerance) == 0);
    const Value old = playedValue(document, clip, id.address, context.frame);
    if (first && old != value && (clip.cycle || context.frame > clip.start + frameTolerance)) {
        keyChannel(document, context.clip, id, clip.start, old);
    }
}

} // namespace

void storeForClip(Document& document, int clip, const Address& address, const Value& value)
{
    if (isSame(infoOf(address.property).curveKind(), fixedValue(document, *document.clips[clip], address), value)) {
        return;
    }
    if (document.clips.size() > 1) {
        document.clips[clip].edit().fixed[address] = value;
    }
    store(document, clip, address, value);
}

Value layerValueFor(const Layer& layer, const Address& address, const Value& below, const Value& value, double weight)
{
    if (weight < 1e-3) {
        throw Error(QString("“%1” does not play or has no weight on this frame, so it cannot be keyed. Choose another "
                            "layer, or unmute it and raise its weight")
                        .arg(layer.name));
    }
    const CurveKind kind = infoOf(address.property).curveKind();
    weight *= maskWeight(layer.mask, address.owner);
    return layer.overrides && weight == 1
        ? value
        : advanced(kind, layer.overrides ? below : noChange(kind), difference(kind, below, value) / weight);
}

ChannelId channelFor(const Clip& clip, int layer, const Address& address)
{
    const PropertyInfo& info = infoOf(address.property);
    if (info.isDiscrete() || info.owner == Owner::Layer || isTimeCurve(address)) {
        return {address};
    }
    return {address, clip.keyedLayer(layer, address)};
}

bool acceptsEdits(const Document& document, const EditContext& context, const Address& address)
{
    const Clip& clip = *document.clips[context.clip];
    const ChannelId id = channelFor(clip, context.layer, address);
    const Channel* channel = clip.channel(id);
    return document.isEditable(address) && !(channel && (channel->locked || channel->mutedAt))
        && (id.layer == baseLayer || maskWeight(clip.layer(id.layer).mask, address.owner) > 0);
}

bool isEditable(const Document& document, int clip, const ChannelId& id)
{
    const Channel* channel = document.clips[clip]->channel(id);
    return channel != nullptr && !channel->locked && document.isEditable(id.address);
}

void keyChannel(Document& document, int clip, const ChannelId& id, double frame, Value value)
{
    const PropertyInfo& info = infoOf(id.address.property);
    Clip& edited = document.clips[clip].edit();
    forgetUnkeyed(edited, id.address, frame);
    value = value.cwiseMin(limits::number).cwiseMax(-limits::number);
    if (!edited.channel(id)) {
        // In a cycle, the key is put at the start for now, and then wraps to its own place.
        const bool whole = info.id == Property::Custom
            && customAt(document.node(id.address.owner).custom, id.address.index).first->isWhole();
        const Key key{frame, value, {info.isDiscrete() || whole ? Interpolation::Step : Interpolation::Spline}};
        const KeyList keys(info.curveKind(), {&key, 1});
        edited.channels[id] = {{edited.period() > 0 ? retimed({keys}, {.shift = edited.start - frame}) : keys}};
        replaceKeys(document, clip, id, keys);
        return;
    }
    const Curve curve = playedCurve(edited, id);
    const double keyed = keyedFrame(edited, curve, frame);
    if (keyed != frame && curve.kind() == CurveKind::Scalar) {
        value -= evaluate(curve, frame) - evaluate(curve, keyed); // The root motion between the two frames.
    }
    replaceKeys(document, clip, id, withValue(curve, keyed, value).keys);
}

void setKey(Document& document, const EditContext& context, const Address& address, const Value& value)
{
    if (infoOf(address.property).keyable && acceptsEdits(document, context, address)) {
        const ChannelId id = channelFor(*document.clips[context.clip], context.layer, address);
        if (id.layer == baseLayer && document.clips[context.clip]->stripsPlay(address)) {
            throw Error("Strips play " + document.titleOf(address)
                        + (infoOf(address.property).isDiscrete() ? ". Key it in their clips, or bake this one"
                                                                 : ". Add a layer to correct it"));
        }
        if (infoOf(address.property).isDiscrete()) {
            keepSwitchBefore(document, context, id, value);
        }
        const Clip& clip = *document.clips[context.clip];
        const double frame = clip.keyFrame(address, context.frame);
        Value wanted = value;
        if (clip.shownWarpOf(address)) {
            // A retimed key may play slightly off this frame, so it is offset by the change to the node's position.
            wanted += Stack(document, clip, address).at(frame) - playedValue(document, clip, address, context.frame);
        }
        setChannelKey(document, context, id, ownShare(document, clip, id, frame, wanted));
        forgetUnkeyed(document.clips[context.clip].edit(), address, context.frame);
        if (address.property == Property::Orientation) {
            rememberAngles(document, context, address.owner);
        }
    }
}

void rememberAngles(Document& document, const EditContext& context, NodeId node)
{
    const ChannelId id{{node, Property::Orientation}};
    const Clip& clip = *document.clips[context.clip];
    const auto frame = isEditable(document, context.clip, id) ? keyFor(clip, id, context.frame) : std::nullopt;
    if (!frame) {
        return;
    }
    const PropertyValues& values = document.node(node).values;
    const KeyList keys = playedCurve(clip, id).keys;
    Key key = keys.key(keys.countUpTo(*frame) - 1);
    const Vec3 typed = values.vector(Property::Rotation);
    if (makesTurn(typed, values.angleOrder(), toQuat(key.value)) && std::exchange(key.shape.angles, typed) != typed) {
        replaceKeys(document, context.clip, id, keys.with(key));
    }
}

KeyState keyState(const Document& document, const EditContext& context, std::span<const Address> addresses)
{
    const Clip& clip = *document.clips[context.clip];
    const AddressValues* changes = clip.unkeyedAt(context.frame);
    KeyState state = KeyState::Fixed;
    for (const Address& address : addresses) {
        if (changes && changes->contains(address)) {
            return KeyState::Changed;
        }
        if (keyFor(clip, channelFor(clip, context.layer, address), context.frame)) {
            state = KeyState::Keyed;
        } else if (clip.animates(address)) {
            state = std::max(state, KeyState::Animated);
        }
    }
    return state;
}

void setValue(Document& document, const EditContext& context, const Address& address, Value value)
{
    const PropertyInfo& info = infoOf(address.property);
    const Clip& clip = *document.clips[context.clip];
    value.x() = info.constrain(value.x());
    if (context.restChanges && info.transform && value.allFinite() && document.isEditable(address)) {
        (*context.restChanges)[address] = value;
        return;
    }
    if (!value.allFinite() || !acceptsEdits(document, context, address)
        || isSame(info.curveKind(), shownValue(document, clip, address, context.frame), value)) {
        return;
    }
    if (context.autoKey && info.keyable) {
        setKey(document, context, address, value);
    } else if (!clip.animates(address)) {
        store(document, context.clip, address, value);
    } else if (isSame(info.curveKind(), playedValue(document, clip, address, context.frame), value)) {
        forgetUnkeyed(document.clips[context.clip].edit(), address, context.frame);
    } else {
        document.clips[context.clip].edit().unkeyed[context.frame][address] = value;
    }
}

void setVector(Document& document, const EditContext& context, int owner, Property property, const Vec3& value)
{
    for (int axis = 0; axis < 3; ++axis) {
        setValue(document, context, {owner, property, axis}, scalarValue(value[axis]));
    }
}

void setKeys(Document& document, const EditContext& context, std::span<const Address> addresses)
{
    for (const Address& address : addresses) {
        setKey(document, context, address, shownValue(document, *document.clips[context.clip], address, context.frame));
    }
}

void removeKeys(Document& document, const EditContext& context, std::span<const Address> addresses)
{
    for (const Address& address : addresses) {
        const Clip& clip = *document.clips[context.clip];
        const ChannelId id = channelFor(clip, context.layer, address);
        if (const auto frame =
                isEditable(document, context.clip, id) ? keyFor(clip, id, context.frame) : std::nullopt) {
            const QList<double> linked = existing(clip, {{id, {*frame}}}).value(id);
            replaceKeys(document, context.clip, id, playedCurve(clip, id).keys.changed(spanOf(linked), {}));
        }
    }
}

void removeAnimation(Document& document, const EditContext& context, std::span<const Address> addresses)
{
    for (const Address& address : addresses) {
        const bool locked = std::ranges::any_of(document.clips[context.clip]->channels.of(address),
                                                [](const auto& entry) { return entry.second.locked; });
        if (document.clips[context.clip]->animates(address) && document.isEditable(address) && !locked) {
            Clip& clip = document.clips[context.clip].edit();
            const Value shown = shownValue(document, clip, address, context.frame);
            while (!clip.channels.of(address).empty()) {
                clip.channels.erase(ChannelId(clip.channels.of(address).front().first));
            }
            forgetUnkeyed(clip, address, {});
            storeForClip(document, context.clip, address, shown);
        }
    }
}

std::vector<Address> keyingSet(const Document& document, const EditContext& context, NodeId node)
{
    const Clip& clip = *document.clips[context.clip];
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    const double mode = fixedValue(document, clip, {node, Property::RotationMode}).x();
    const auto isPose = [&](const Address& address) {
        switch (address.property) {
        case Property::Position:
        case Property::Scale: return !flat || address.index < 2;
        case Property::Rotation: return mode < eulerOrderCount && (!flat || address.index == 2);
        case Property::Orientation: return mode == quaternionMode;
        case Property::Axis:
        case Property::Angle: return mode == axisAngleMode;
        case Property::IkPivot:
        case Property::Curl: return fixedValue(document, clip, address).x() != 0;
        case Property::IkRoll:
            return fixedValue(document, clip, address).x() != 0
                || (linkOf(document, clip, node, Property::IkTarget) != noNode && standsOnGround(document, clip, node));
        default: return false;
        }
    };
    const bool spatial = infoOf(document.node(node).type).spatial;
    const std::vector<Address> shape = pointAddresses(document, context, node);
    std::vector<Address> set;
    for (const PropertyInfo& info : properties()) {
        if (info.owner == Owner::Node) {
            std::ranges::copy_if(document.addressesOf(node, info.id), std::back_inserter(set),
                                 [&](const Address& address) {
                                     return (spatial && isPose(address)) || clip.animates(address)
                                         || std::ranges::binary_search(shape, address);
                                 });
        }
    }
    return set;
}

void keyUnkeyed(Document& document, const EditContext& context)
{
    if (const AddressValues* changes = document.clips[context.clip]->unkeyedAt(context.frame)) {
        const auto addresses = *changes | std::views::keys;
        setKeys(document, context, std::vector(addresses.begin(), addresses.end()));
    }
}

void setOwnValues(Document& document, int clip, std::span<const Address> addresses, bool own)
{
    for (const Address& address : addresses) {
        if (!document.isEditable(address)) {
            continue;
        }
        if (own) {
            document.clips[clip].edit().fixed.try_emplace(address, document.stored(address));
        } else {
            document.clips[clip].edit().fixed.erase(address);
        }
    }
}

void replaceKeys(Document& document, int clip, const ChannelId& id, const KeyList& keys)
{
    Clip& edited = document.clips[clip].edit();
    Channel& channel = edited.channels.at(id);
    if (!keys.empty()) {
        channel.curve.keys = storedKeys(edited, id, channel, keys);
        return;
    }
    Value last = playedCurve(edited, id).keys.value(0);
    last.x() = infoOf(id.address.property).constrain(last.x());
    edited.channels.erase(id);
    if (!edited.animates(id.address)) {
        forgetUnkeyed(edited, id.address, {});
    }
    if (id.layer == baseLayer && !isTimeCurve(id.address)) {
        storeForClip(document, clip, id.address, last);
    }
}

void shiftEverywhere(Document& document, const Address& address, double amount)
{
    if (std::abs(amount) < 1e-12) {
        return;
    }
    const Value shift = scalarValue(amount);
    document.editNode(address.owner).values.set(address.property, address.index, document.stored(address) + shift);
    const auto shiftIn = [&](AddressValues& values) {
        if (const auto found = values.find(address); found != values.end()) {
            found->second += shift;
        }
    };
    for (Shared<Clip>& shared : document.clips) {
        if (!shared->animates(address) && !shared->fixed.contains(address)) {
            continue;
        }
        Clip& clip = shared.edit();
        shiftIn(clip.fixed);
        std::ranges::for_each(clip.unkeyed | std::views::values, shiftIn);
        std::vector<ChannelId> ids;
        std::ranges::copy_if(
            clip.channels.of(address) | std::views::keys, std::back_inserter(ids),
            [&](const ChannelId& id) { return id.layer == baseLayer || clip.layer(id.layer).overrides; });
        for (const ChannelId& id : ids) {
            Channel& channel = clip.channels.at(id);
            const auto shiftKeys = [&](Curve& curve) {
                std::vector<Key> keys = curve.keys.all();
                std::ranges::for_each(keys, [&](Key& key) { key.value += shift; });
                curve.keys = KeyList(CurveKind::Scalar, keys);
            };
            shiftKeys(channel.curve);
            if (auto& frozen = channel.frozen) {
                shiftKeys(*frozen);
            }
        }
    }
}

} // namespace keyarc
