#include "core/edit/MaterialEdits.h"

#include "core/base/Names.h"

#include <ranges>

namespace keyarc {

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

void forgetReferences(Document& document, const QSet<int>& removed)
{
    const auto without = [&](const Passthrough& passthrough) {
        return withIdsReplaced(passthrough, [&](int id) { return removed.contains(id) ? 0 : id; });
    };
    const auto forgetIn = [&](auto& owner) {
        if (Passthrough left = without(owner->passthrough); left != owner->passthrough) {
            owner.edit().passthrough = std::move(left);
        }
    };
    std::ranges::for_each(document.nodes, forgetIn);
    std::ranges::for_each(document.materials, forgetIn);
    std::ranges::for_each(document.clips, forgetIn);
    document.passthrough = without(document.passthrough);
}

} // namespace keyarc
