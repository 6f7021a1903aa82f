#include "core/edit/nodes/Subset.h"

#include "core/edit/nodes/MaterialEdits.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"

namespace keyarc {
namespace {

void makeEmpties(Document& document, const QSet<NodeId>& ids)
{
    const auto isShape = [](Property property) { return infoOf(property).isList() && property != Property::Custom; };
    for (const NodeId id : ids) {
        Node& node = document.editNode(id);
        node = {id, node.fileId, node.name, NodeType::Empty,  node.parent, node.values, {}, {},
                {}, {},          {},        node.passthrough, node.custom, {}};
        std::erase_if(node.passthrough, [](const auto& entry) { return entry.first != "node"; });
        for (const PropertyInfo& info : properties()) {
            info.owner == Owner::Node&& isShape(info.id) ? node.values.resize(info.id, 0) : void();
        }
    }
    const auto goes = [&](const Address& address) { return ids.contains(address.owner) && isShape(address.property); };
    for (Shared<Clip>& shared : document.clips) {
        Clip& clip = shared.edit();
        clip.channels.eraseIf([&](const ChannelId& id) { return goes(id.address); });
        std::erase_if(clip.fixed, [&](const auto& entry) { return goes(entry.first); });
    }
    QSet<MaterialId> all;
    std::ranges::for_each(document.materials, [&](const Shared<Material>& material) { all.insert(material->id); });
    removeUnusedMaterials(document, all);
}

void removeEvenIfLocked(Document& document, std::span<const NodeId> nodes)
{
    // The outliner's switches guard against edits, and would refuse the removal.
    for (Shared<Node>& node : document.nodes) {
        node.edit().values.setNumber(Property::Locked, 0);
        node.edit().values.setNumber(Property::Hidden, 0);
    }
    removeNodes(document, Evaluator(document, 0).evaluate(0), nodes);
}

/// A character's meshes often stand beside its skeleton, and not below it.
std::vector<NodeId> withTheirSkins(const Document& document, std::span<const NodeId> roots)
{
    const std::vector<NodeId> below = document.branches(roots);
    std::vector<NodeId> all(roots.begin(), roots.end());
    for (const Shared<Node>& node : document.nodes) {
        const auto isChosen = [&](NodeId joint) { return std::ranges::binary_search(below, joint); };
        const auto isOutside = [&](NodeId joint) { return joint != noNode && joint != node->id && !isChosen(joint); };
        if (node->skin && std::ranges::any_of(node->skin->joints, isChosen)
            && std::ranges::none_of(node->skin->joints, isOutside)) {
            all.push_back(node->id);
        }
    }
    return all;
}

} // namespace

Document withOnlyBranches(Document document, std::span<const NodeId> roots)
{
    const std::vector<NodeId> chosen = document.branches(withTheirSkins(document, roots));
    QSet<NodeId> kept{noNode};
    std::vector<NodeId> waiting = chosen;
    for (const NodeId id : chosen) {
        const Node& node = document.node(id);
        std::ranges::copy(node.lattices, std::back_inserter(waiting));
        node.skin ? void(std::ranges::copy(node.skin->joints, std::back_inserter(waiting))) : void();
    }
    for (std::size_t before = 0; std::exchange(before, kept.size()) != std::size_t(kept.size());) {
        for (int clip = 0; clip < std::ssize(document.clips); ++clip) {
            for (const Shared<Node>& node : excerpt(document, clip, waiting, Secondary::On).nodes) {
                kept.insert(node->id);
            }
        }
        waiting.assign(kept.begin(), kept.end());
    }
    std::vector<NodeId> removed;
    QSet<NodeId> emptied;
    for (const Shared<Node>& node : document.nodes) {
        if (!kept.contains(node->id)) {
            removed.push_back(node->id);
        } else if (!std::ranges::binary_search(chosen, node->id)
                   && (node->geometry() || infoOf(node->type).equipment)) {
            emptied.insert(node->id);
        }
    }
    removeEvenIfLocked(document, removed);
    makeEmpties(document, emptied);
    return document;
}

Document withoutReferences(Document document)
{
    std::set<NodeId> references;
    for (const Shared<Node>& node : document.nodes) {
        node->type == NodeType::Reference ? void(references.insert(node->id)) : void();
    }
    for (const Shared<Node>& node : document.nodes) {
        references.erase(node->parent);
    }
    if (!references.empty()) {
        removeEvenIfLocked(document, std::vector(references.begin(), references.end()));
    }
    return document;
}

Document withoutMeshes(Document document, const std::function<bool(const Node&)>& keeps)
{
    QSet<NodeId> emptied;
    for (const Shared<Node>& node : document.nodes) {
        node->geometry() && !keeps(*node) ? void(emptied.insert(node->id)) : void();
    }
    makeEmpties(document, emptied);
    return document;
}

} // namespace keyarc
