#include "core/sequence/PlayedClips.h"

namespace keyarc {

PlayedClips::PlayedClips(Document document, int sequence)
    : m_document(std::move(document))
{
    const Shared<Clip> own = m_document.clips[sequence];
    Clip settings{.name = own->name, .fixed = own->fixed};
    std::set<QString> names;
    for (const StripTrack& track : own->tracks) {
        settings.tracks.push_back({track.character});
        std::ranges::transform(track.strips, std::inserter(names, names.end()), &Strip::clip);
    }
    std::erase_if(m_document.clips, [&](const Shared<Clip>& clip) { return names.erase(clip->name) == 0; });
    m_document.clips.emplace_back(std::move(settings));
}

const Excerpter& PlayedClips::excerpterOf(int clip) const
{
    return m_excerpters.try_emplace(clip, m_document, clip, Secondary::Flights).first->second;
}

std::vector<NodeId> PlayedClips::bodyOf(NodeId character) const
{
    if (m_children.empty()) {
        for (const Shared<Node>& node : m_document.nodes) {
            m_children.emplace(node->parent, node->id);
            for (const NodeId joint : node->skin ? std::span(node->skin->joints) : std::span<const NodeId>()) {
                m_skinned.emplace(joint, node->id);
            }
        }
    }
    std::vector<NodeId> nodes{character};
    std::set<NodeId> meshes;
    for (std::size_t next = 0; next < nodes.size(); ++next) {
        const NodeId id = nodes[next];
        for (auto [at, end] = m_children.equal_range(id); at != end; ++at) {
            nodes.push_back(at->second);
        }
        for (auto [at, end] = m_skinned.equal_range(id); at != end; ++at) {
            meshes.insert(at->second);
        }
    }
    meshes.insert(nodes.begin(), nodes.end());
    for (const NodeId id : meshes) {
        const Node& node = m_document.node(id);
        nodes.push_back(id);
        std::ranges::copy(node.lattices, std::back_inserter(nodes));
        node.skin ? void(std::ranges::copy(node.skin->joints, std::back_inserter(nodes))) : void();
    }
    return nodes;
}

Document PlayedClips::partFor(NodeId character, const QStringList& clips) const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<int> indices;
    std::ranges::transform(clips, std::back_inserter(indices),
                           [&](const QString& name) { return m_document.indexOfClip(name); });
    indices.push_back(static_cast<int>(m_document.clips.size()) - 1);
    // Each clip may link what another has brought in to yet more.
    std::vector<NodeId> nodes = bodyOf(character);
    for (std::vector<NodeId> before; before != nodes;) {
        before = nodes;
        for (const int clip : indices) {
            const std::set<NodeId> sources = excerpterOf(clip).sourcesOf(nodes, Secondary::Flights);
            nodes.assign(sources.begin(), sources.end());
        }
    }
    Document part{.fps = m_document.fps, .scene = m_document.scene, .clips = {}};
    for (const int clip : indices) {
        Document cut = excerpterOf(clip).of(nodes, Secondary::Flights);
        part.nodes = std::move(cut.nodes);
        part.clips.emplace_back(std::move(cut.clips.front())).edit().name = m_document.clips[clip]->name;
    }
    part.clips.back().edit().tracks = {{character}};
    return part;
}

} // namespace keyarc
