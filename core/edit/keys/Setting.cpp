#include "core/edit/keys/Setting.h"

#include "core/base/Error.h"
#include "core/edit/Refusals.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <utility>

namespace keyarc {

void requireEditable(const Document& document, int clip, NodeId node)
{
    const auto isLocked = [&](const ChannelId& id) { return document.clips[clip]->channel(id)->locked; };
    if (!document.isEditable(node) || std::ranges::any_of(channelsOf(*document.clips[clip], {&node, 1}), isLocked)) {
        throw lockedOrMuted(QString("“%1”, or a channel of it,").arg(document.node(node).name));
    }
}

AddressValues vectorValues(NodeId node, Property property, const Vec3& vector)
{
    AddressValues values;
    for (int axis = 0; axis < 3; ++axis) {
        values[{node, property, axis}] = scalarValue(std::abs(vector[axis]) < 1e-12 ? 0 : vector[axis]);
    }
    return values;
}

AddressValues turnValues(const Document& document, const EditContext& context, NodeId node, const Quat& turn)
{
    PropertyValues shown = document.node(node).values;
    for (const Property property : {Property::Rotation, Property::Orientation, Property::Axis, Property::Angle}) {
        for (const Address& address : document.addressesOf(node, property)) {
            shown.set(property, address.index,
                      shownValue(document, *document.clips[context.clip], address, context.frame));
        }
    }
    if (shown.usesQuaternion()) {
        return {{{node, Property::Orientation}, alignedWith(turn, shown.rotation()).coeffs()}};
    }
    if (shown.usesEuler()) {
        return vectorValues(node, Property::Rotation,
                            toEuler(turn, shown.angleOrder(), shown.vector(Property::Rotation)));
    }
    const Vec4 axisAngle = toAxisAngle(turn, shown.axisAngle());
    AddressValues values = vectorValues(node, Property::Axis, axisAngle.head<3>());
    values[{node, Property::Angle}] = scalarValue(axisAngle.w());
    return values;
}

void setValues(Document& document, const EditContext& context, const AddressValues& values)
{
    for (const auto& [address, value] : values) {
        setValue(document, context, address, value);
    }
}

void keyValues(Document& document, const EditContext& context, const AddressValues& values)
{
    NodeId owner = noNode;
    std::vector<Address> usual;
    for (const auto& [address, value] : values) {
        usual = std::exchange(owner, address.owner) == address.owner ? usual : keyingSet(document, context, owner);
        if (std::ranges::count(usual, address) > 0
            || (shownValue(document, *document.clips[context.clip], address, context.frame) - value).norm() > 1e-9) {
            setKey(document, context, address, value);
        }
    }
}

void keySwitch(Document& document, const EditContext& context, const Address& address, double value)
{
    const EditContext base{.clip = context.clip, .frame = context.frame, .stepped = true};
    if (!acceptsEdits(document, base, address)) {
        throw lockedOrMuted(document.titleOf(address));
    }
    if (const Clip& clip = *document.clips[context.clip]; !clip.animates(address)) {
        const double first = clip.cycle ? clip.start : std::min(clip.start, context.frame);
        setKey(document, {.clip = context.clip, .frame = first, .stepped = true}, address,
               fixedValue(document, clip, address));
    }
    // A second key holds the old value, so that the change stays sudden when the keys are made splines.
    if (const EditContext earlier{.clip = context.clip, .frame = context.frame - 1, .stepped = true};
        !infoOf(address.property).isDiscrete() && context.frame > document.clips[context.clip]->start) {
        setKey(document, earlier, address,
               playedValue(document, *document.clips[context.clip], address, earlier.frame));
    }
    setKey(document, base, address, scalarValue(value));
    // Both keys become stepped, even if they were keys of a spline.
    const Clip& clip = *document.clips[context.clip];
    const ChannelId keyed = channelFor(clip, baseLayer, address);
    const Curve played = playedCurve(clip, keyed);
    std::array frames{keyedFrame(clip, played, context.frame - 1), keyedFrame(clip, played, context.frame)};
    std::ranges::sort(frames);
    KeySelection keys = existing(clip, {{keyed, {frames[0], frames[1]}}});
    setInterpolation(document, context.clip, keys, Interpolation::Step);
}

void resetInClip(Document& document, int clip, NodeId node, Property property)
{
    const std::vector<Address> addresses = document.addressesOf(node, property);
    removeAnimation(document, {clip}, addresses);
    for (const Address& address : addresses) {
        storeForClip(document, clip, address, PropertyValues().get(property, address.index));
    }
}

void storeFromNowOn(Document& document, int clip, const Address& address, const Value& value)
{
    for (int other = 0; other < std::ssize(document.clips) && document.stored(address) != value; ++other) {
        document.clips[other].edit().fixed.try_emplace(address, document.stored(address));
    }
    document.clips[clip].edit().fixed.erase(address);
    document.editValuesOf(address).set(address.property, address.index, value);
}

} // namespace keyarc
