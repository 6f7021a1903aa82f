#include "core/edit/keys/MaterialKeys.h"

#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/MaterialEdits.h"

#include <ranges>

namespace keyarc {

std::set<MaterialId> materialsOn(const Document& document, std::span<const NodeId> nodes)
{
    std::set<MaterialId> all;
    for (const NodeId node : nodes) {
        const QSet<MaterialId> own = materialsOf(document.node(node));
        all.insert(own.begin(), own.end());
    }
    return all;
}

std::vector<ChannelId> materialChannelsOf(const Document& document, const Clip& clip, std::span<const NodeId> nodes)
{
    std::vector<ChannelId> channels;
    if (clip.channels.from({{firstMaterial}}) != ChannelMap::end()) {
        for (const MaterialId material : materialsOn(document, nodes)) {
            std::ranges::copy(clip.channels.ofMaterial(material) | std::views::keys, std::back_inserter(channels));
        }
    }
    return channels;
}

std::vector<Address> animatedMaterialAddresses(const Document& document, const Clip& clip,
                                               std::span<const NodeId> nodes)
{
    std::vector<NodeId> editable;
    std::ranges::copy_if(nodes, std::back_inserter(editable), [&](NodeId id) { return document.isEditable(id); });
    std::vector<Address> addresses;
    std::ranges::transform(materialChannelsOf(document, clip, editable), std::back_inserter(addresses),
                           &ChannelId::address);
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
    return addresses;
}

std::vector<ChannelId> channelsWithMaterials(const Document& document, const Clip& clip, std::span<const NodeId> nodes)
{
    std::vector<ChannelId> channels = channelsOf(clip, nodes);
    std::ranges::copy(materialChannelsOf(document, clip, nodes), std::back_inserter(channels));
    return channels;
}

} // namespace keyarc
