#include "core/eval/Excerpt.h"

#include "core/eval/Links.h"
#include "core/eval/physics/Flier.h"
#include "core/eval/physics/SpringSet.h"

#include <ranges>
#include <set>

namespace keyarc {
namespace {

/// Maps each node that physics moves to the nodes which decide how.
std::multimap<NodeId, std::shared_ptr<std::vector<NodeId>>> physicsSourcesOf(const Document& document, const Clip& clip,
                                                                             const Links& links, Secondary physics)
{
    std::multimap<NodeId, std::shared_ptr<std::vector<NodeId>>> sources;
    const auto add = [&](const auto& part) {
        const auto shared = std::make_shared<std::vector<NodeId>>(part.sources());
        std::ranges::for_each(part.tops(), [&](NodeId id) { sources.emplace(id, shared); });
    };
    if (physics != Secondary::Off) {
        std::ranges::for_each(fliersOf(document, clip, links), add);
    }
    if (physics == Secondary::On) {
        std::ranges::for_each(springSetsOf(document, clip), add);
    }
    return sources;
}

} // namespace

Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes, Secondary physics)
{
    const Clip& whole = *document.clips[clip];
    const Links links(document, whole);
    const auto deciders = physicsSourcesOf(document, whole, links, physics);
    std::set<NodeId> kept{noNode}; // noNode is also the scene's id.
    while (!nodes.empty()) {
        const NodeId id = nodes.back();
        nodes.pop_back();
        if (kept.insert(id).second) {
            std::ranges::copy(links.sourcesOf(id), std::back_inserter(nodes));
            for (auto [at, end] = deciders.equal_range(id); at != end; ++at) {
                std::ranges::copy(std::exchange(*at->second, {}), std::back_inserter(nodes));
            }
        }
    }
    Document part{document.fps, document.scene};
    Clip& own = part.clips.front().edit();
    own = {.start = whole.start,
           .end = whole.end,
           .cycle = whole.cycle,
           .layers = whole.layers,
           .warps = whole.warps,
           .strips = whole.strips,
           .warped = whole.warped,
           .holdsPoses = false,
           .sprung = whole.sprung && physics == Secondary::On};
    std::ranges::copy_if(whole.flights, std::back_inserter(own.flights), [&](const Flight& flight) {
        return physics != Secondary::Off && flight.linked.body && kept.contains(flight.node);
    });
    std::ranges::copy_if(whole.plants, std::back_inserter(own.plants),
                         [&](const Plant& plant) { return kept.contains(plant.node); });
    const auto copy = [&](const Address& first, const Address& last) {
        for (const auto& [id, channel] : whole.channels.between({first}, {last})) {
            own.channels.add(id, channel);
        }
        own.fixed.insert(whole.fixed.lower_bound(first), whole.fixed.lower_bound(last));
    };
    for (const NodeId id : kept) {
        copy({id}, {id, Property::LayerWeight});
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
