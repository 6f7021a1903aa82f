#include "core/edit/nodes/MaterialEdits.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/KeptReferences.h"

#include <ranges>

namespace keyarc {
namespace {

QString freeMaterialTitle(const Document& document, const QString& wanted)
{
    QSet<QString> taken;
    std::ranges::for_each(document.materials, [&](const Shared<Material>& other) { taken.insert(other->title()); });
    return uniqueName(wanted, taken);
}

/// Whether the node has one part and no material, and no clip changes its colour.
bool isPaintedByColor(const Document& document, const Node& node)
{
    const auto changesIt = [&](const Shared<Clip>& clip) {
        return std::ranges::any_of(document.addressesOf(node.id, Property::Color), [&](const Address& address) {
            return clip->animates(address) || clip->fixed.contains(address);
        });
    };
    return materialPartCount(node) == 1 && node.materialOf(0) == noMaterial
        && std::ranges::none_of(document.clips, changesIt);
}

std::vector<NodeId> nodesTakingMaterial(const Document& document, std::span<const NodeId> nodes, int part)
{
    std::vector<NodeId> takers;
    std::ranges::copy_if(nodes, std::back_inserter(takers), [&](NodeId id) {
        return part < materialPartCount(document.node(id)) && document.isEditable(id);
    });
    if (takers.empty()) {
        throw Error("Select a mesh or a solid shape that is neither locked nor hidden");
    }
    return takers;
}

} // namespace

MaterialId addMaterial(Document& document, Material material)
{
    QSet<QString> taken;
    std::ranges::for_each(document.materials, [&](const Shared<Material>& other) { taken.insert(other->fileId); });
    material.id = document.nextMaterialId();
    material.fileId = uniqueName(material.title().isEmpty() ? "Material" : material.title(), taken);
    return document.materials.emplace_back(std::move(material))->id;
}

QSet<MaterialId> materialsOf(const Node& node)
{
    QSet<MaterialId> used(node.materials.begin(), node.materials.end());
    for (const Fragment& fragment : node.passthrough | std::views::values) {
        for (const Reference& reference : fragment.references) {
            used.insert(reference.list == "materials" ? reference.id.value_or(noMaterial) : noMaterial);
        }
    }
    used.remove(noMaterial);
    return used;
}

void removeUnusedMaterials(Document& document, QSet<MaterialId> candidates)
{
    for (auto node = document.nodes.begin(); node != document.nodes.end() && !candidates.isEmpty(); ++node) {
        candidates.subtract(materialsOf(**node));
    }
    candidates.remove(noMaterial);
    if (candidates.isEmpty()) {
        return;
    }
    std::erase_if(document.materials, [&](const Shared<Material>& at) { return candidates.contains(at->id); });
    const auto isGone = [&](const auto& entry) { return candidates.contains(entry.first.owner); };
    for (Shared<Clip>& shared : document.clips) {
        Clip& clip = shared.edit();
        clip.channels.eraseIf([&](const ChannelId& id) { return candidates.contains(id.address.owner); });
        std::erase_if(clip.fixed, isGone);
        for (AddressValues& changes : clip.unkeyed | std::views::values) {
            std::erase_if(changes, isGone);
        }
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
    }
    forgetReferences(document, candidates);
}

QStringList removeAllUnusedMaterials(Document& document)
{
    const std::vector<Shared<Material>> before = document.materials;
    QSet<MaterialId> all;
    std::ranges::for_each(before, [&](const Shared<Material>& material) { all.insert(material->id); });
    removeUnusedMaterials(document, all);
    QStringList titles;
    for (const Shared<Material>& material : before) {
        if (!document.findMaterial(material->id)) {
            titles << material->title();
        }
    }
    return titles;
}

std::vector<NodeId> usersOf(const Document& document, MaterialId material)
{
    std::vector<NodeId> users;
    for (const Shared<Node>& node : document.nodes) {
        if (std::ranges::count(node->materials, material) > 0
            || (!node->passthrough.empty() && materialsOf(*node).contains(material))) {
            users.push_back(node->id);
        }
    }
    return users;
}

int materialPartCount(const Node& node)
{
    const bool lit = !infoOf(node.type).flat || !node.materials.empty();
    return lit && node.geometry() ? static_cast<int>(node.geometry()->parts.size()) : 0;
}

void assignMaterial(Document& document, std::span<const NodeId> nodes, int part, MaterialId material)
{
    QSet<MaterialId> replaced;
    for (const NodeId id : nodesTakingMaterial(document, nodes, part)) {
        if (document.node(id).materialOf(part) == material) {
            continue;
        }
        const bool painted = isPaintedByColor(document, document.node(id));
        Node& node = document.editNode(id);
        node.materials.resize(materialPartCount(node), noMaterial);
        replaced.insert(std::exchange(node.materials[part], material));
        if (painted) {
            node.values.setVector(Property::Color, Vec3::Ones());
        } else if (std::ranges::count(node.materials, noMaterial) == std::ssize(node.materials)) {
            node.materials.clear();
        }
    }
    removeUnusedMaterials(document, replaced);
}

MaterialId assignNewMaterial(Document& document, std::span<const NodeId> nodes, int part)
{
    const Node& last = document.node(nodesTakingMaterial(document, nodes, part).back());
    Material material{.name = freeMaterialTitle(document, last.name)};
    if (isPaintedByColor(document, last)) {
        material.values.setVector(Property::BaseColor, last.values.vector(Property::Color));
    }
    const MaterialId id = addMaterial(document, std::move(material));
    assignMaterial(document, nodes, part, id);
    return id;
}

MaterialId copyMaterialFor(Document& document, NodeId node, MaterialId material)
{
    (void)nodesTakingMaterial(document, {&node, 1}, 0);
    Material copy = document.material(material);
    copy.name = freeMaterialTitle(document, copy.title());
    const MaterialId id = addMaterial(document, std::move(copy));
    for (Shared<Clip>& clip : document.clips) {
        const Shared<Clip> source = clip;
        copyMotion(clip.edit(), *source, {{material, id}});
    }
    Node& user = document.editNode(node);
    std::ranges::replace(user.materials, material, id);
    user.passthrough = withIdsReplaced(user.passthrough, [&](int named) { return named == material ? id : named; });
    removeUnusedMaterials(document, {material});
    return id;
}

void renameMaterial(Document& document, MaterialId material, const QString& name)
{
    if (const QString wanted = name.trimmed(); !wanted.isEmpty() && wanted != document.material(material).title()) {
        document.editMaterial(material).name = wanted;
    }
}

} // namespace keyarc
