#include "core/edit/Keying.h"

#include "core/curve/Shaping.h"
#include "core/motion/Track.h"
#include <ranges>

namespace keyarc {
namespace {

bool isSame(CurveKind kind, const Value& a, const Value& b)
{
    return difference(kind, a, b).norm() <= 1e-10 * (kind == CurveKind::Rotation ? 1 : std::max(1e-2, a.norm()));
}

void store(Document& document, int clip, const Address& address, const Value& value)
{
    const Owner owner = infoOf(address.property).owner;
    if (owner == Owner::Layer || document.clips[clip]->fixed.contains(address)) {
        document.clips[clip].edit().fixed[address] = value;
    } else {
        (owner == Owner::Scene ? document.scene : document.editNode(address.owner).values)
            .set(address.property, address.index, value);
    }
}

/// Stores a value for one clip, and in the document itself where no other clip could notice.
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

void forgetUnkeyed(Clip& clip, const Address& address, std::optional<double> onlyFrame)
{
    for (auto at = clip.unkeyed.begin(); at != clip.unkeyed.end();) {
        if (at->first == onlyFrame.value_or(at->first)) {
            at->second.erase(address);
        }
        at = at->second.empty() ? clip.unkeyed.erase(at) : std::next(at);
    }
}

ChannelId channelFor(const EditContext& context, const Address& address)
{
    const PropertyInfo& info = infoOf(address.property);
    return {address, info.isDiscrete() || info.owner == Owner::Layer ? baseLayer : context.layer};
}

void keyValue(Document& document, const EditContext& context, const Address& address, const Value& value)
{
    const PropertyInfo& info = infoOf(address.property);
    Clip& clip = document.clips[context.clip].edit();
    Curve& curve = clip.channels.try_emplace(channelFor(context, address), Channel{{KeyList(info.curveKind())}})
                       .first->second.curve;
    if (curve.keys.empty() && info.isDiscrete()) {
        curve.keys = curve.keys.with({context.frame, value, {Interpolation::Step}});
    }
    curve = withValue(curve, context.frame, value);
    forgetUnkeyed(clip, address, context.frame);
}

} // namespace

KeyState keyState(const Document& document, const EditContext& context, std::span<const Address> addresses)
{
    const Clip& clip = *document.clips[context.clip];
    const AddressValues* changes = clip.unkeyedAt(context.frame);
    KeyState state = KeyState::Fixed;
    for (const Address& address : addresses) {
        if (changes && changes->contains(address)) {
            return KeyState::Changed;
        }
        const Channel* channel = clip.channel(channelFor(context, address));
        if (channel && channel->curve.keys.indexAt(context.frame)) {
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
    if (!value.allFinite() || !document.isEditable(address)
        || isSame(info.curveKind(), shownValue(document, clip, address, context.frame), value)) {
        return;
    }
    if (context.autoKey && info.keyable) {
        keyValue(document, context, address, value);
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
        if (infoOf(address.property).keyable && document.isEditable(address)) {
            keyValue(document, context, address,
                     shownValue(document, *document.clips[context.clip], address, context.frame));
        }
    }
}

void removeKeys(Document& document, const EditContext& context, std::span<const Address> addresses)
{
    for (const Address& address : addresses) {
        const ChannelId id = channelFor(context, address);
        const Channel* channel = document.clips[context.clip]->channel(id);
        if (channel && document.isEditable(address)) {
            replaceKeys(document, context.clip, id, channel->curve.keys.changed({&context.frame, 1}, {}));
        }
    }
}

void removeAnimation(Document& document, const EditContext& context, std::span<const Address> addresses)
{
    for (const Address& address : addresses) {
        if (document.clips[context.clip]->animates(address) && document.isEditable(address)) {
            Clip& clip = document.clips[context.clip].edit();
            const Value shown = shownValue(document, clip, address, context.frame);
            std::erase_if(clip.channels, [&](const auto& entry) { return entry.first.address == address; });
            forgetUnkeyed(clip, address, {});
            storeForClip(document, context.clip, address, shown);
        }
    }
}

std::vector<Address> keyingSet(const Document& document, const EditContext& context, NodeId node)
{
    const Clip& clip = *document.clips[context.clip];
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    const bool quaternion = fixedValue(document, clip, {node, Property::RotationMode}).x() == quaternionMode;
    const auto isTransform = [&](const Address& address) {
        switch (address.property) {
        case Property::Position:
        case Property::Scale: return !flat || address.index < 2;
        case Property::Rotation: return !quaternion && (!flat || address.index == 2);
        case Property::Orientation: return quaternion;
        default: return false;
        }
    };
    std::vector<Address> set;
    for (const PropertyInfo& info : properties()) {
        if (info.owner == Owner::Node) {
            std::ranges::copy_if(
                document.addressesOf(node, info.id), std::back_inserter(set),
                [&](const Address& address) { return isTransform(address) || clip.animates(address); });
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

void replaceKeys(Document& document, int clip, const ChannelId& id, KeyList keys)
{
    Clip& edited = document.clips[clip].edit();
    Curve& curve = edited.channels.at(id).curve;
    if (!keys.empty()) {
        curve.keys = std::move(keys);
        return;
    }
    Value last = curve.keys.value(0);
    last.x() = infoOf(id.address.property).constrain(last.x());
    edited.channels.erase(id);
    if (!edited.animates(id.address)) {
        forgetUnkeyed(edited, id.address, {});
    }
    if (id.layer == baseLayer) {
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
        if (const auto found = clip.channels.find({address}); found != clip.channels.end()) {
            std::vector<Key> keys = found->second.curve.keys.all();
            std::ranges::for_each(keys, [&](Key& key) { key.value += shift; });
            found->second.curve.keys = KeyList(CurveKind::Scalar, keys);
        }
    }
}

} // namespace keyarc
