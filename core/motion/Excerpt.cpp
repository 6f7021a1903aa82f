#include "core/motion/Excerpt.h"

#include "core/motion/Links.h"
#include "core/motion/Plan.h"

#include <ranges>
#include <set>
#include <utility>

namespace keyarc {

Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes)
{
    const Clip& whole = *document.clips[clip];
    const Links links(document, whole);
    std::set<NodeId> kept{noNode}; // Which is also the scene's id.
    while (!nodes.empty()) {
        const NodeId id = nodes.back();
        nodes.pop_back();
        if (kept.insert(id).second) {
            std::ranges::copy(links.sourcesOf(id), std::back_inserter(nodes));
        }
    }
    Document part{document.fps, document.scene};
    Clip& own = part.clips.front().edit();
    own = {.start = whole.start, .end = whole.end, .cycle = whole.cycle, .layers = whole.layers, .warps = whole.warps};
    std::ranges::copy_if(whole.plants, std::back_inserter(own.plants),
                         [&](const Plant& plant) { return kept.contains(plant.node); });
    const auto copy = [&](const Address& first, const Address& last) {
        own.channels.insert(whole.channels.lower_bound({first}), whole.channels.lower_bound({last}));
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
    std::erase_if(own, [&](const auto& entry) {
        return infoOf(entry.first.property).owner == Owner::Node && !part.find(entry.first.owner);
    });
    return own;
}

std::vector<NodeId> graft(Document& document, int clip, const Document& part)
{
    const Clip& source = *part.clips.front();
    std::vector<NodeId> changed;
    for (const Shared<Node>& node : part.nodes) {
        const ChannelId first{{node->id}};
        const ChannelId last{{node->id, Property::LayerWeight}};
        const auto channelsIn = [&](const Clip& of) {
            return std::ranges::subrange(of.channels.lower_bound(first), of.channels.lower_bound(last));
        };
        Shared<Node>& own = document.nodes[document.indexOf(node->id)];
        if (own == node && std::ranges::equal(channelsIn(source), channelsIn(*document.clips[clip]))) {
            continue;
        }
        changed.push_back(node->id);
        own = node;
        Clip& edited = document.clips[clip].edit();
        edited.channels.erase(channelsIn(edited).begin(), channelsIn(edited).end());
        edited.channels.insert(channelsIn(source).begin(), channelsIn(source).end());
        edited.warps.byNode.erase(node->id);
        if (const auto warp = source.warpOf(first.address)) {
            edited.warps.byNode[node->id] = warp;
        }
    }
    return changed;
}

void repose(Pose& pose, const Document& document, int clip, std::span<const NodeId> changed,
            const AddressValues* changes)
{
    std::vector<NodeId> moved(changed.begin(), changed.end());
    const Links links(document, *document.clips[clip]);
    std::vector<bool> marked(pose.nodes.size());
    const auto isMoved = [&](NodeId id) { return marked[document.indexOf(id)]; };
    std::ranges::for_each(moved, [&](NodeId id) { marked[document.indexOf(id)] = true; });
    for (std::size_t known = 0; std::exchange(known, moved.size()) != moved.size();) {
        for (std::size_t index = 0; index < marked.size(); ++index) {
            const NodePose& node = pose.nodes[index];
            if (!marked[index]
                && ((node.parent >= 0 && marked[node.parent])
                    || ((node.riding || node.rigging)
                        && std::ranges::any_of(links.sourcesOf(document.nodes[index]->id), isMoved)))) {
                marked[index] = true;
                moved.push_back(document.nodes[index]->id);
            }
        }
    }
    const Plan plan(excerpt(document, clip, moved), 0);
    const AddressValues own = changesWithin(plan.document(), changes);
    const Pose part = plan.evaluate(pose.frame, &own);
    pose.document = std::make_shared<Document>(document);
    for (const NodeId id : moved) {
        NodePose& node = pose.nodes[document.indexOf(id)];
        const int parent = node.parent;
        node = part.of(id);
        node.parent = parent;
        if (node.rigging && node.rigging->plant >= 0) {
            // The excerpt numbers only its own plants.
            const auto& plants = document.clips[clip]->plants;
            Rigging rigging = *node.rigging;
            rigging.plant =
                static_cast<int>(std::ranges::find(plants, plan.clip().plants[rigging.plant]) - plants.begin());
            node.rigging = std::make_shared<Rigging>(rigging);
        }
    }
}

} // namespace keyarc
