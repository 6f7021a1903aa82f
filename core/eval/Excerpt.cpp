#include "core/eval/Excerpt.h"

#include "core/eval/physics/Flier.h"
#include "core/eval/physics/SpringSet.h"

#include <ranges>

namespace keyarc {

Excerpter::Excerpter(const Document& document, int clip, Secondary most)
    : m_document(document)
    , m_clip(*document.clips[clip])
    , m_links(document, m_clip)
{
    for (std::size_t index = 0; index < m_clip.plants.size(); ++index) {
        m_plants.emplace(m_clip.plants[index].node, index);
    }
    const auto add = [this](const auto& parts, Secondary physics) {
        for (const auto& part : parts) {
            const auto deciders = std::make_shared<Deciders>(Deciders{physics, part.sources()});
            std::ranges::for_each(part.tops(), [&](NodeId id) { m_deciders.emplace(id, deciders); });
        }
    };
    if (most != Secondary::Off) {
        add(fliersOf(document, m_clip, m_links), Secondary::Flights);
    }
    if (most == Secondary::On) {
        add(springSetsOf(document, m_clip), Secondary::On);
    }
}

std::set<NodeId> Excerpter::sourcesOf(std::vector<NodeId> nodes, Secondary physics) const
{
    std::set<NodeId> kept;
    std::set<const Deciders*> met;
    while (!nodes.empty()) {
        const NodeId id = nodes.back();
        nodes.pop_back();
        if (id != noNode && kept.insert(id).second) {
            std::ranges::copy(m_links.sourcesOf(id), std::back_inserter(nodes));
            for (auto [at, end] = m_deciders.equal_range(id); at != end; ++at) {
                if (at->second->physics <= physics && met.insert(at->second.get()).second) {
                    std::ranges::copy(at->second->nodes, std::back_inserter(nodes));
                }
            }
        }
    }
    return kept;
}

Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes, Secondary physics)
{
    return Excerpter(document, clip, physics).of(std::move(nodes), physics);
}

Document Excerpter::of(std::vector<NodeId> nodes, Secondary physics) const
{
    const Document& document = m_document;
    const Clip& whole = m_clip;
    std::set<NodeId> kept = sourcesOf(std::move(nodes), physics);
    kept.insert(noNode); // It is also the scene's id.
    Document part{document.fps, document.scene};
    Clip& own = part.clips.front().edit();
    own = {.start = whole.start,
           .end = whole.end,
           .cycle = whole.cycle,
           .layers = whole.layers,
           .warps = {.ofClip = whole.warps.ofClip},
           .strips = {whole.strips.motion ? whole.strips.motion->partFor(kept) : nullptr},
           .warped = whole.warped,
           .additive = whole.additive,
           .holdsPoses = false,
           .sprung = whole.sprung && physics == Secondary::On};
    std::ranges::copy_if(whole.flights, std::back_inserter(own.flights), [&](const Flight& flight) {
        return physics != Secondary::Off && flight.linked.body && kept.contains(flight.node);
    });
    std::set<std::size_t> plants;
    for (const NodeId id : kept) {
        const auto [first, end] = m_plants.equal_range(id);
        std::for_each(first, end, [&](const auto& entry) { plants.insert(entry.second); });
    }
    std::ranges::for_each(plants, [&](std::size_t index) { own.plants.push_back(whole.plants[index]); });
    const auto copy = [&](const Address& first, const Address& last) {
        for (const auto& [id, channel] : whole.channels.between({first}, {last})) {
            own.channels.add(id, channel);
        }
        own.fixed.insert(whole.fixed.lower_bound(first), whole.fixed.lower_bound(last));
    };
    for (const NodeId id : kept) {
        copy({id}, {id, Property::LayerWeight});
        if (const auto warp = whole.warps.byNode.find(id); warp != whole.warps.byNode.end()) {
            own.warps.byNode.insert(*warp);
        }
        if (id != noNode) {
            part.nodes.push_back(document.nodes[document.indexOf(id)]);
        }
    }
    for (const Layer& layer : whole.layers) {
        copy({layer.id, Property::LayerWeight}, {layer.id + 1});
    }
    return part;
}

AddressValues changesWithin(const Document& part, const AddressValues* changes)
{
    AddressValues own = changes ? *changes : AddressValues();
    std::erase_if(own, [&](const auto& entry) { return !part.hasOwnerOf(entry.first); });
    return own;
}

void graft(Document& document, int clip, const Document& part)
{
    const Clip& source = *part.clips.front();
    for (const auto& [address, value] : source.fixed) {
        const AddressValues& fixed = document.clips[clip]->fixed;
        if (const auto old = fixed.find(address); old == fixed.end() || old->second != value) {
            document.clips[clip].edit().fixed[address] = value;
        }
    }
    for (const Shared<Node>& node : part.nodes) {
        Shared<Node>& own = document.nodes[document.indexOf(node->id)];
        const auto old = document.clips[clip]->channels.ofNode(node->id);
        if (own == node && std::ranges::equal(source.channels.ofNode(node->id), old)) {
            continue;
        }
        own = node;
        std::vector<ChannelId> ids;
        std::ranges::copy(old | std::views::keys, std::back_inserter(ids));
        Clip& edited = document.clips[clip].edit();
        std::ranges::for_each(ids, [&](const ChannelId& id) { edited.channels.erase(id); });
        for (const auto& [id, channel] : source.channels.ofNode(node->id)) {
            edited.channels.add(id, channel);
        }
        edited.warps.byNode.erase(node->id);
        if (const auto warp = source.warpOf({node->id})) {
            edited.warps.byNode[node->id] = warp;
        }
    }
}

} // namespace keyarc
