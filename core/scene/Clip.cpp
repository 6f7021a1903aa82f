#include "core/scene/Clip.h"

namespace keyarc {

const Channel* Clip::channel(const ChannelId& id) const
{
    return channels.find(id);
}

bool Clip::animates(const Address& address) const
{
    const auto found = channels.from({address, baseLayer});
    return found != ChannelMap::end() && found->first.address == address;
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

double Clip::shownFrame(const Address& address, double keyFrame) const
{
    const auto warp = warpOf(address);
    return warp ? warp->shownAt(keyFrame) : keyFrame;
}

double Clip::keyFrame(const Address& address, double shownFrame) const
{
    const auto warp = warpOf(address);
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
