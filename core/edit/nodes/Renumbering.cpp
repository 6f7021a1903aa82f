#include "core/edit/nodes/Renumbering.h"

#include <ranges>

namespace keyarc {
namespace {

Address& addressIn(Address& address)
{
    return address;
}

Address& addressIn(ChannelId& id)
{
    return id.address;
}

template <class Map>
void renumberEntries(Map& entries, NodeId node, std::span<const Property> lists, std::span<const int> newIndex)
{
    Map kept;
    for (const auto& [key, value] : entries) {
        auto renamed = key;
        Address& address = addressIn(renamed);
        if (const int width = infoOf(address.property).elementWidth();
            address.owner == node && std::ranges::count(lists, address.property) > 0) {
            address.index = newIndex[address.index / width] * width + address.index % width;
        }
        if (address.index >= 0 && !kept.contains(renamed)) {
            kept[renamed] = value;
        }
    }
    entries = std::move(kept);
}

} // namespace

void renumberLists(Document& document, NodeId node, std::span<const Property> lists, std::span<const int> newIndex,
                   int count)
{
    const PropertyValues old = document.node(node).values;
    PropertyValues& values = document.editNode(node).values;
    for (const Property list : lists) {
        values.resize(list, 0);
        values.resize(list, count);
        const int width = infoOf(list).elementWidth();
        for (int index = 0; index < old.channelCount(list); ++index) {
            if (newIndex[index / width] >= 0) {
                values.set(list, newIndex[index / width] * width + index % width, old.get(list, index));
            }
        }
    }
    for (Shared<Clip>& shared : document.clips) {
        Clip& clip = shared.edit();
        renumberEntries(clip.channels, node, lists, newIndex);
        renumberEntries(clip.fixed, node, lists, newIndex);
        std::ranges::for_each(clip.unkeyed | std::views::values,
                              [&](AddressValues& changes) { renumberEntries(changes, node, lists, newIndex); });
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
    }
}

} // namespace keyarc
