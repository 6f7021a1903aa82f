#include "core/edit/nodes/Apart.h"

#include "core/base/Names.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/MaterialEdits.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/Links.h"
#include "core/eval/rig/RestView.h"

#include <ranges>
#include <unordered_map>

namespace keyarc {
namespace {

/// A node with more children than this is a container, such as a set, and each child starts a hierarchy of its own. A
/// part sees only this many of a container's children, and of the users of a node that many share.
constexpr std::size_t mostNeighbours = 32;

auto valuesOfNode(auto& values, NodeId id)
{
    return std::ranges::subrange(values.lower_bound({id}), values.lower_bound({id, Property::LayerWeight}));
}

/// The nodes that this one names, in any clip.
std::vector<NodeId> namedBy(const Document& document, NodeId id)
{
    const Node& node = document.node(id);
    std::vector<NodeId> named = node.lattices;
    node.skin ? void(std::ranges::copy(node.skin->joints, std::back_inserter(named))) : void();
    for (const Property link : nodeLinks()) {
        infoOf(link).owner == Owner::Node ? named.push_back(node.values.choice<NodeId>(link)) : void();
    }
    for (const Shared<Clip>& clip : document.clips) {
        for (const auto& [address, value] : valuesOfNode(clip->fixed, id)) {
            infoOf(address.property).namesNode() ? named.push_back(static_cast<NodeId>(value.x())) : void();
        }
        for (const auto& [channel, own] : clip->channels.ofNode(id)) {
            for (int key = 0; infoOf(channel.address.property).namesNode() && key < own.curve.keys.size(); ++key) {
                named.push_back(static_cast<NodeId>(own.curve.keys.value(key).x()));
            }
        }
    }
    std::erase_if(named, [&](NodeId other) { return !document.find(other); });
    return named;
}

/// Who depends on whom, as the edit began.
class Relations {
public:
    explicit Relations(const Document& document)
    {
        for (const Shared<Node>& node : document.nodes) {
            m_children[node->parent].push_back(node->id);
            for (const NodeId named : namedBy(document, node->id)) {
                std::vector<NodeId>& users = m_users[named];
                users.empty() || users.back() != node->id ? users.push_back(node->id) : void();
            }
        }
        for (const Shared<Clip>& clip : document.clips) {
            for (const Rig& rig : rigsOf(limbsOf(document, *clip), document)) {
                std::ranges::copy(rig.members, std::back_inserter(m_solvedWith[rig.members.front()]));
            }
            if (const std::optional<Cycle>& cycle = clip->cycle; cycle && cycle->root != noNode) {
                m_everywhere.push_back(cycle->root);
            }
        }
        for (const int index : parentsFirst(document)) {
            const Node& node = *document.nodes[index];
            const bool starts = node.parent == noNode || m_children[node.parent].size() > mostNeighbours;
            m_tops[node.id] = starts ? node.id : m_tops[node.parent];
        }
    }

    [[nodiscard]] NodeId topOf(NodeId id) const { return m_tops.at(id); }

    /// The hierarchy below `top`, the nodes that use it, and all that those depend on, with its nearest neighbours.
    [[nodiscard]] std::set<NodeId> around(const Document& document, NodeId top, std::span<const NodeId> also) const
    {
        std::vector<NodeId> branch{top};
        std::vector<NodeId> wanted = m_everywhere;
        for (std::size_t next = 0; next < branch.size(); ++next) {
            std::ranges::copy(listIn(m_children, branch[next]), std::back_inserter(branch));
            std::ranges::copy(listIn(m_users, branch[next]), std::back_inserter(wanted));
        }
        wanted.insert(wanted.end(), branch.begin(), branch.end());
        wanted.insert(wanted.end(), also.begin(), also.end());
        std::set<NodeId> kept;
        addWithSources(kept, document, std::move(wanted));
        std::vector<NodeId> neighbours;
        for (const NodeId id : kept) {
            for (const auto* lists : {&m_children, &m_users}) {
                std::ranges::copy(listIn(*lists, id) | std::views::take(mostNeighbours),
                                  std::back_inserter(neighbours));
            }
        }
        addWithSources(kept, document, std::move(neighbours));
        return kept;
    }

private:
    using Lists = std::unordered_map<NodeId, std::vector<NodeId>>;

    static std::span<const NodeId> listIn(const Lists& lists, NodeId id)
    {
        const auto found = lists.find(id);
        return found == lists.end() ? std::span<const NodeId>() : found->second;
    }

    /// Reads the document as it is now, since earlier parts may have added links.
    void addWithSources(std::set<NodeId>& kept, const Document& document, std::vector<NodeId> pending) const
    {
        while (!pending.empty()) {
            const NodeId id = pending.back();
            pending.pop_back();
            if (id != noNode && kept.insert(id).second) {
                pending.push_back(document.node(id).parent);
                std::ranges::copy(namedBy(document, id), std::back_inserter(pending));
                std::ranges::copy(listIn(m_solvedWith, id), std::back_inserter(pending));
            }
        }
    }

    Lists m_children;
    Lists m_users;
    Lists m_solvedWith; ///< By the first joint of IK chains.
    std::vector<NodeId> m_everywhere;
    std::unordered_map<NodeId, NodeId> m_tops;
};

/// Copies what `from` holds for a node over what `to` does.
void copyMotionOf(NodeId id, const Clip& from, Clip& to)
{
    std::vector<ChannelId> old;
    std::ranges::copy(to.channels.ofNode(id) | std::views::keys, std::back_inserter(old));
    std::ranges::for_each(old, [&](const ChannelId& channel) { to.channels.erase(channel); });
    for (const auto& [channel, own] : from.channels.ofNode(id)) {
        to.channels.add(channel, own);
    }
    const auto copyValues = [id](const AddressValues& source, AddressValues& target) {
        const auto stale = valuesOfNode(target, id);
        target.erase(stale.begin(), stale.end());
        std::ranges::copy(valuesOfNode(source, id), std::inserter(target, target.end()));
    };
    copyValues(from.fixed, to.fixed);
    std::ranges::for_each(to.unkeyed | std::views::values, [&](AddressValues& changes) { copyValues({}, changes); });
    for (const auto& [frame, changes] : from.unkeyed) {
        copyValues(changes, to.unkeyed[frame]);
    }
    std::erase_if(to.unkeyed, [](const auto& entry) { return entry.second.empty(); });
    to.warps.byNode.erase(id);
    if (const auto warp = from.warps.byNode.find(id); warp != from.warps.byNode.end()) {
        to.warps.byNode.insert(*warp);
    }
    if (to.cycle && from.cycle && from.cycle->followers.contains(id)) {
        to.cycle->followers[id] = from.cycle->followers.at(id);
    }
}

bool hasOneMotion(NodeId id, const Clip& a, const Clip& b)
{
    return std::ranges::equal(a.channels.ofNode(id), b.channels.ofNode(id))
        && std::ranges::equal(valuesOfNode(a.fixed, id), valuesOfNode(b.fixed, id)) && a.unkeyed == b.unkeyed;
}

/// Cuts parts out of a document, and puts them back.
class Workbench {
public:
    explicit Workbench(Document& document)
        : m_document(document)
        , m_names(takenNames(document, &Node::name))
        , m_fileIds(takenNames(document, &Node::fileId))
    {
        for (const Shared<Clip>& clip : document.clips) {
            Clip& bare = m_bareClips.emplace_back(Clip{.name = clip->name,
                                                       .start = clip->start,
                                                       .end = clip->end,
                                                       .preview = clip->preview,
                                                       .cycle = clip->cycle,
                                                       .layers = clip->layers,
                                                       .warps = {.ofClip = clip->warps.ofClip},
                                                       .strips = clip->strips,
                                                       .warped = clip->warped,
                                                       .additive = clip->additive});
            bare.cycle ? bare.cycle->followers.clear() : void();
            copyMotionOf(noNode, *clip, bare);
            for (const Layer& layer : clip->layers) {
                const auto weights = clip->channels.of({layer.id, Property::LayerWeight});
                std::ranges::for_each(weights,
                                      [&](const auto& entry) { bare.channels.add(entry.first, entry.second); });
                bare.fixed.insert(clip->fixed.lower_bound({layer.id, Property::LayerWeight}),
                                  clip->fixed.lower_bound({layer.id + 1}));
            }
            Held& held = m_held.emplace_back();
            std::ranges::for_each(clip->plants, [&](const Plant& plant) { held.plants[plant.node].push_back(plant); });
            std::ranges::for_each(clip->flights,
                                  [&](const Flight& flight) { held.flights[flight.node].push_back(flight); });
        }
    }

    [[nodiscard]] Document cut(const std::set<NodeId>& ids)
    {
        Document part{.fps = m_document.fps, .scene = m_document.scene, .clips = {}};
        std::set<MaterialId> materials;
        for (const NodeId id : ids) {
            const Node& node = *part.nodes.emplace_back(m_document.nodes[m_document.indexOf(id)]);
            std::ranges::copy(materialsOf(node), std::inserter(materials, materials.end()));
        }
        for (const MaterialId id : materials) {
            m_document.findMaterial(id) ? part.materials.push_back(m_document.materials[m_document.indexOfMaterial(id)])
                                        : void();
        }
        if (const NodeId last = m_document.nextId() - 1; !ids.contains(last)) {
            part.nodes.emplace_back(Node{last}); // So that new nodes get ids that are free in the whole.
        }
        for (std::size_t index = 0; index < m_bareClips.size(); ++index) {
            Clip& clip = part.clips.emplace_back(m_bareClips[index]).edit();
            for (const NodeId id : ids) {
                copyMotionOf(id, *m_document.clips[index], clip);
                std::ranges::copy(m_held[index].plants[id], std::back_inserter(clip.plants));
                std::ranges::copy(m_held[index].flights[id], std::back_inserter(clip.flights));
            }
        }
        return part;
    }

    void putBack(std::set<NodeId> ids, const Document& before, const Document& part)
    {
        for (const Shared<Node>& node : part.nodes) {
            if (node->id >= before.nextId()) {
                Node& added = m_document.nodes.emplace_back(node).edit();
                added.name = m_names.take(added.name);
                added.fileId = m_fileIds.take(added.fileId);
                ids.insert(added.id);
            } else if (ids.contains(node->id)) {
                m_document.nodes[m_document.indexOf(node->id)] = node;
            }
        }
        std::ranges::copy_if(ids, std::inserter(m_removed, m_removed.end()), [&](NodeId id) { return !part.find(id); });
        for (std::size_t index = 0; index < part.clips.size(); ++index) {
            const Clip& clip = *part.clips[index];
            for (const NodeId id : ids) {
                if (!hasOneMotion(id, clip, *before.clips[index])) {
                    copyMotionOf(id, clip, m_document.clips[index].edit());
                }
            }
            if (clip.plants != before.clips[index]->plants) {
                Held& held = m_held[index];
                std::ranges::for_each(ids, [&](NodeId id) { held.plants[id].clear(); });
                std::ranges::for_each(clip.plants,
                                      [&](const Plant& plant) { held.plants[plant.node].push_back(plant); });
                held.replanted = true;
            }
            if (auto& cycle = m_bareClips[index].cycle;
                cycle && clip.cycle && clip.cycle->rootMotion != cycle->rootMotion) {
                cycle->rootMotion = clip.cycle->rootMotion;
                if (std::optional<Cycle>& whole = m_document.clips[index].edit().cycle) {
                    whole->rootMotion = clip.cycle->rootMotion;
                }
            }
        }
    }

    /// Does once what would cost as much as the whole document for each part.
    void finish()
    {
        for (std::size_t index = 0; index < m_held.size(); ++index) {
            if (auto& [plants, flights, replanted] = m_held[index]; replanted) {
                // Those that stay keep their order, and the new ones follow.
                std::vector<Plant>& all = m_document.clips[index].edit().plants;
                std::erase_if(
                    all, [&, &own = plants](const Plant& plant) { return std::erase(own[plant.node], plant) == 0; });
                std::ranges::for_each(plants,
                                      [&](const auto& own) { std::ranges::copy(own.second, std::back_inserter(all)); });
            }
        }
        if (!m_removed.empty()) {
            removeNodes(m_document, restPose(m_document), std::vector(m_removed.begin(), m_removed.end()));
        }
    }

private:
    /// What a clip keeps in plain lists, by node.
    struct Held {
        std::map<NodeId, std::vector<Plant>> plants;
        std::map<NodeId, std::vector<Flight>> flights;
        bool replanted = false;
    };

    Document& m_document;
    NamePool m_names;
    NamePool m_fileIds;
    std::vector<Clip> m_bareClips; ///< Without anything that belongs to a node.
    std::vector<Held> m_held;
    std::set<NodeId> m_removed;
};

} // namespace

void editApart(Document& document, std::span<const NodeId> nodes, const std::function<void(Document&, NodeId)>& edit,
               std::span<const NodeId> also)
{
    std::optional<Relations> relations;
    std::vector<std::pair<NodeId, std::vector<NodeId>>> hierarchies; // Each top, with its share of the nodes.
    if (nodes.size() > 1) {
        relations.emplace(document);
        std::map<NodeId, std::size_t> places;
        for (const NodeId id : nodes) {
            const auto [place, fresh] = places.try_emplace(relations->topOf(id), hierarchies.size());
            fresh ? void(hierarchies.emplace_back().first = place->first) : void();
            hierarchies[place->second].second.push_back(id);
        }
    }
    if (!relations || hierarchies.size() == 1) {
        std::ranges::for_each(nodes, [&](NodeId id) { edit(document, id); });
        return;
    }
    Workbench bench(document);
    for (const auto& [top, own] : hierarchies) {
        const std::set<NodeId> ids = relations->around(document, top, also);
        const Document before = bench.cut(ids);
        Document part = before;
        std::ranges::for_each(own, [&](NodeId id) { edit(part, id); });
        bench.putBack(ids, before, part);
    }
    bench.finish();
}

} // namespace keyarc
