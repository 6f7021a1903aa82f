#include "core/edit/keys/Posing.h"

#include "core/base/Error.h"
#include "core/edit/keys/ChannelKeys.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <ranges>

namespace keyarc {
namespace {

/// Narrows `around` to the curve's keys on each side of `frame`, counting those that a cycle repeats.
void narrowToKeys(FrameRange& around, const Clip& clip, const Curve& curve, double frame)
{
    const KeyList& keys = curve.keys;
    const double own = keyedFrame(clip, curve, frame);
    const int before = keys.countUpTo(own - frameTolerance) - 1;
    const int after = keys.countUpTo(own + frameTolerance);
    const double period = clip.period();
    if (before >= 0 || period > 0) {
        const double key = before >= 0 ? keys.frame(before) : keys.frame(keys.size() - 2) - period;
        around.start = std::max(around.start, key + (frame - own));
    }
    if (after < keys.size() || period > 0) {
        around.end =
            std::min(around.end, (after < keys.size() ? keys.frame(after) : keys.frame(1) + period) + (frame - own));
    }
}

/// Returns the frames of the two poses, if there are two.
std::optional<FrameRange> tweenChannels(Document& document, const Document& source, const EditContext& context,
                                        std::span<const ChannelId> channels, double amount)
{
    const Clip& clip = *source.clips[context.clip];
    std::map<ChannelId, Curve> curves;
    FrameRange around{-HUGE_VAL, HUGE_VAL};
    for (const ChannelId& id : channels) {
        narrowToKeys(around, clip, curves[id] = playedCurve(clip, id), context.frame);
    }
    if (std::isinf(around.end - around.start)) {
        return {};
    }
    for (const auto& [id, curve] : curves) {
        const Value from = evaluate(curve, around.start);
        Value value =
            advanced(curve.kind(), from, amount * difference(curve.kind(), from, evaluate(curve, around.end)));
        value.x() = id.layer == baseLayer ? infoOf(id.address.property).constrain(value.x()) : value.x();
        if (acceptsEdits(source, context, id.address)) {
            // A curve that has no key at either pose gets one there, so that frames outside the two do not change.
            for (const double pose : {around.start, around.end}) {
                const double own = keyedFrame(clip, curve, pose);
                if (!curve.keys.indexAt(own) && own > curve.keys.frame(0) && own < curve.keys.lastFrame()
                    && from != evaluate(curve, around.end)) {
                    insertKeys(document, context.clip, {&id, 1}, own);
                }
            }
            setChannelKey(document, context, id, value);
        }
    }
    return around;
}

} // namespace

std::vector<Address> poseAddresses(const Document& document, const EditContext& context, std::span<const NodeId> nodes)
{
    const Clip& clip = *document.clips[context.clip];
    std::vector<Address> addresses = animatedMaterialAddresses(document, clip, nodes);
    for (const NodeId node : nodes) {
        const std::vector<Address> all = keyingSet(document, context, node);
        const auto isAnimated = [&](const Address& address) { return clip.animates(address) && !clip.warpOf(address); };
        const bool still = std::ranges::none_of(all, isAnimated);
        std::ranges::copy_if(all, std::back_inserter(addresses),
                             [&](const Address& address) { return still || isAnimated(address); });
    }
    return addresses;
}

void carryPose(Document& document, const EditContext& context, std::span<const NodeId> nodes, double to)
{
    const Document source = document;
    EditContext target = context;
    target.frame = to;
    for (const Address& address : poseAddresses(source, context, nodes)) {
        setKey(document, target, address, shownValue(source, *source.clips[context.clip], address, context.frame));
    }
}

FrameRange tween(Document& document, const EditContext& context, std::span<const NodeId> nodes, double amount)
{
    const Document source = document;
    const Clip& clip = *source.clips[context.clip];
    std::optional<FrameRange> found;
    const auto tweenGroups = [&](const auto& ids) {
        // A transform's channels are tweened as one group. Keys of other properties, such as squash, do not count as
        // its poses.
        std::map<Address, std::vector<ChannelId>> groups;
        for (const ChannelId& id : ids) {
            if (const PropertyInfo& info = infoOf(id.address.property);
                id.layer == clip.keyedLayer(context.layer, id.address) && !info.isDiscrete()
                && !clip.warpOf(id.address)) {
                groups[{id.address.owner, info.transform ? Property::Position : info.id}].push_back(id);
            }
        }
        for (const std::vector<ChannelId>& channels : groups | std::views::values | std::views::reverse) {
            if (const auto poses = tweenChannels(document, source, context, channels, amount)) {
                found = poses;
            }
        }
    };
    std::vector<NodeId> editable;
    std::ranges::copy_if(nodes, std::back_inserter(editable), [&](NodeId id) { return source.isEditable(id); });
    tweenGroups(materialChannelsOf(source, clip, editable));
    std::ranges::for_each(nodes, [&](NodeId node) { tweenGroups(clip.channels.ofNode(node) | std::views::keys); });
    if (!found) {
        throw Error("A breakdown needs a key on each side of the playhead. Move the playhead between two keys");
    }
    return *found;
}

} // namespace keyarc
