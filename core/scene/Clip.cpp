#include "core/scene/Clip.h"

namespace keyarc {

const Channel* Clip::channel(const ChannelId& id) const
{
    return channels.find(id);
}

bool Clip::animates(const Address& address) const
{
    const auto found = channels.from({address, baseLayer});
    return (found != ChannelMap::end() && found->first.address == address) || stripsPlay(address);
}

bool Clip::animates(NodeId node) const
{
    return !channels.ofNode(node).empty() || std::ranges::binary_search(stripAddresses(), node, {}, &Address::owner);
}

bool Clip::plays(int id) const
{
    return id == baseLayer || (!layer(id).muted && (layer(id).solo || std::ranges::none_of(layers, &Layer::solo)));
}

bool Clip::hasStrips() const
{
    return std::ranges::any_of(tracks, [](const StripTrack& track) { return !track.strips.empty(); });
}

std::span<const Address> Clip::stripAddresses() const
{
    return strips.motion ? strips.motion->addresses() : std::span<const Address>();
}

bool Clip::stripsPlay(const Address& address) const
{
    return std::ranges::binary_search(stripAddresses(), address);
}

bool Clip::hasStrip(const StripId& id) const
{
    return id.track >= 0 && id.track < std::ssize(tracks) && id.strip >= 0
        && id.strip < std::ssize(tracks[id.track].strips);
}

bool Clip::isWarped(const Address& address) const
{
    const Owner owner = infoOf(address.property).owner;
    return address != timeWarpAddress && (warped.empty() || (owner == Owner::Node && warped.contains(address.owner)))
        && channels.contains({timeWarpAddress});
}

const AddressValues* Clip::unkeyedAt(double frame) const
{
    const auto found = unkeyed.find(frame);
    return found == unkeyed.end() ? nullptr : &found->second;
}

std::shared_ptr<const Warp> Clip::warpOf(const Address& address) const
{
    const auto found = address.property == Property::Position ? warps.byNode.find(address.owner) : warps.byNode.end();
    return found == warps.byNode.end() ? nullptr : found->second;
}

std::shared_ptr<const Warp> Clip::shownWarpOf(const Address& address) const
{
    auto own = warpOf(address);
    return own || !warps.ofClip || !isWarped(address) ? own : warps.ofClip;
}

double Clip::shownFrame(const Address& address, double keyFrame) const
{
    const auto warp = shownWarpOf(address);
    return warp ? warp->shownAt(keyFrame) : keyFrame;
}

double Clip::keyFrame(const Address& address, double shownFrame) const
{
    const auto warp = shownWarpOf(address);
    return warp ? warp->keyedAt(shownFrame) : shownFrame;
}

double Clip::rootMotionOf(const Address& address) const
{
    if (!cycle || address.property != Property::Position) {
        return 0;
    }
    if (address.owner == cycle->root) {
        return cycle->rootMotion[address.index];
    }
    const auto follower = cycle->followers.find(address.owner);
    return follower == cycle->followers.end() ? 0 : follower->second[address.index];
}

std::vector<ChannelId> channelsOf(const Clip& clip, std::span<const NodeId> nodes)
{
    std::vector<ChannelId> channels;
    if (nodes.empty()) {
        std::ranges::copy(clip.channels | std::views::keys, std::back_inserter(channels));
    }
    for (const NodeId node : std::set(nodes.begin(), nodes.end())) {
        std::ranges::copy(clip.channels.ofNode(node) | std::views::keys, std::back_inserter(channels));
    }
    return channels;
}

} // namespace keyarc
