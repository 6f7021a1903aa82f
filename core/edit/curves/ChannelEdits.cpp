#include "core/edit/curves/ChannelEdits.h"

#include "core/base/Limits.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/Transforming.h"

#include <QHash>

namespace keyarc {

void changeChannels(Document& document, int clip, ChannelSpan channels,
                    const std::function<void(const ChannelId&, Channel&)>& change)
{
    for (const ChannelId& id : channels) {
        if (isEditable(document, clip, id)) {
            change(id, document.clips[clip].edit().channels.at(id));
        }
    }
}

void setExtrapolation(Document& document, int clip, ChannelSpan channels, Side side, Extrapolation mode)
{
    const bool runsOn = mode == Extrapolation::Linear || mode == Extrapolation::CycleOffset;
    changeChannels(document, clip, channels, [&](const ChannelId& id, Channel& channel) {
        if (!runsOn || !infoOf(id.address.property).namesNode()) {
            (side == Side::In ? channel.curve.before : channel.curve.after) = mode;
        }
    });
}

void setLocked(Document& document, int clip, ChannelSpan channels, bool locked)
{
    for (const ChannelId& id : channels) {
        document.clips[clip].edit().channels.at(id).locked = locked;
    }
}

void setMuted(Document& document, const EditContext& context, ChannelSpan channels, bool muted)
{
    for (const ChannelId& id : channels) {
        std::optional<double>& at = document.clips[context.clip].edit().channels.at(id).mutedAt;
        at = muted ? std::optional(at.value_or(context.frame)) : std::nullopt;
    }
}

void setOffset(Document& document, int clip, ChannelSpan channels, double frames)
{
    changeChannels(document, clip, channels, [&](const ChannelId&, Channel& channel) {
        channel.offset = std::clamp(frames, -limits::frame, limits::frame);
    });
}

void delayDownChains(Document& document, int clip, std::span<const NodeId> roots, double frames)
{
    const std::vector<NodeId> tops = topmost(document, roots);
    QHash<NodeId, int> depths;
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        if (depths.contains(node.parent) || std::ranges::count(tops, node.id) > 0) {
            depths.insert(node.id, depths.value(node.parent, -1) + 1);
        }
    }
    for (const ChannelId& id : channelsOf(*document.clips[clip], {})) {
        const int depth = infoOf(id.address.property).owner == Owner::Node ? depths.value(id.address.owner) : 0;
        if (depth > 0) {
            setOffset(document, clip, {&id, 1}, depth * frames);
        }
    }
}

void setNoise(Document& document, int clip, ChannelSpan channels, Noise noise)
{
    changeChannels(document, clip, channels, [&](const ChannelId& id, Channel& channel) {
        channel.noise =
            noise.amount > 0 && !infoOf(id.address.property).isDiscrete() ? std::optional(noise) : std::nullopt;
        noise.seed = noise.seed == INT_MAX ? 0 : noise.seed + 1;
    });
}

void freezeCurves(Document& document, int clip, ChannelSpan channels, bool frozen)
{
    // A frozen copy of camera cuts could outlive the cameras that it names.
    changeChannels(document, clip, channels, [&](const ChannelId& id, Channel& channel) {
        channel.frozen =
            frozen && !infoOf(id.address.property).namesNode() ? std::optional(channel.curve) : std::nullopt;
    });
}

void swapFrozen(Document& document, int clip, ChannelSpan channels)
{
    changeChannels(document, clip, channels, [](const ChannelId&, Channel& channel) {
        if (channel.frozen) {
            std::swap(channel.curve, *channel.frozen);
        }
    });
}

} // namespace keyarc
