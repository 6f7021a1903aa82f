#include "core/edit/clips/ClipLayers.h"

#include "core/curve/Retiming.h"
#include "core/edit/clips/Layers.h"
#include "core/edit/clips/PlainClips.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

Channel heldAt(double frame, const Address& address, const Value& value)
{
    return {{KeyList(infoOf(address.property).curveKind(), std::array{Key{frame, value}})}};
}

/// What an override layer must hold still besides its source's keys: all else that moves below it, and any IK.
void holdTheRest(const Document& document, const Clip& below, const Clip& source, std::map<Address, Channel>& channels)
{
    std::vector<Address> moving(below.stripAddresses().begin(), below.stripAddresses().end());
    std::ranges::transform(below.channels | std::views::keys, std::back_inserter(moving), &ChannelId::address);
    std::ranges::copy(below.fixed | std::views::keys, std::back_inserter(moving));
    for (const Address& address : moving) {
        if (infoOf(address.property).transform && infoOf(address.property).keyable
            && document.node(address.owner).type == NodeType::Joint) {
            channels.try_emplace(address, heldAt(source.start, address, fixedValue(document, source, address)));
        }
    }
    for (const Limb& limb : limbsOf(document, below)) {
        const Address blend{limb.tip, Property::IkBlend};
        channels[blend] = heldAt(source.start, blend, scalarValue(0));
    }
}

} // namespace

int addClipAsLayer(Document& document, int clip, int source, double start, double fade, Progress& progress)
{
    const Clip motion = plainClip(document, source, progress);
    const Shared<Clip> below = document.clips[clip];
    const auto isLayered = [](const Address& address) {
        const PropertyInfo& info = infoOf(address.property);
        return info.keyable && !info.isDiscrete() && info.owner != Owner::Layer && info.topic != Topic::Ik;
    };
    std::map<Address, Channel> channels;
    for (const auto& [address, value] : motion.fixed) {
        isLayered(address) ? void(channels[address] = heldAt(motion.start, address, value)) : void();
    }
    for (const auto& [id, channel] : motion.channels) {
        isLayered(id.address) ? void(channels[id.address] = {.curve = playedCurve(motion, id), .noise = channel.noise})
                              : void();
    }
    if (!motion.additive) {
        holdTheRest(document, *below, motion, channels);
    }
    const int layer = addLayer(document, clip);
    renameLayer(document, clip, layer, motion.name);
    editLayer(document, clip, layer).overrides = !motion.additive;
    Clip& edited = document.clips[clip].edit();
    for (auto& [address, channel] : channels) {
        channel.curve.keys = retimed(channel.curve, {.shift = start - motion.start});
        const Value rest = document.stored(address);
        if (motion.additive) {
            address.property == Property::Orientation ? turnKeys(channel, toQuat(rest).conjugate())
                                                      : scaleValues(channel, 1, -rest.x());
        } else if (infoOf(address.property).isTurn()) {
            // Whole turns between the two would spin the node as the layer fades in.
            scaleValues(
                channel, 1,
                360
                    * std::round((Stack(document, *below, address).at(start) - evaluate(channel.curve, start)).x()
                                 / 360));
        }
        edited.channels[{address, layer}] = channel;
    }
    const double end = start + motion.end - motion.start;
    if (fade = std::min(fade, (end - start) / 3); !motion.cycle && fade > 0) {
        const auto keyOf = [](double frame, double weight) { return Key{frame, scalarValue(weight)}; };
        edited.channels[{{layer, Property::LayerWeight}}] = {
            {KeyList(CurveKind::Scalar,
                     std::array{keyOf(start, 0), keyOf(start + fade, 1), keyOf(end - fade, 1), keyOf(end, 0)})}};
    }
    return layer;
}

} // namespace keyarc
