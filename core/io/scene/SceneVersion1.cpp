#include "core/io/scene/SceneVersion1.h"

#include "core/io/Imported.h"

namespace keyarc::json {

void PartMaterials::readPart(const Reading& reading, const Field& part)
{
    Material& material = m_parts[reading.meshes.size()].emplace_back();
    PropertyValues& values = material.values;
    if (const auto mode = part.find("alpha")) {
        readProperty(reading, infoOf(Property::Transparency), *mode, values);
    }
    if (const auto color = part.find("color")) {
        const Vec4 paint(color->exactly(4).data());
        const bool blends = values.choice<AlphaMode>(Property::Transparency) == AlphaMode::Blend;
        values.setVector(Property::BaseColor, paint.head<3>());
        values.setNumber(Property::BaseAlpha, blends ? paint.w() : 1);
    }
    if (const auto texture = part.find("texture")) {
        material.map(MapSlot::BaseColor).image = referenced(reading.images, *texture);
    }
    if (const auto cutoff = part.find("cutoff")) {
        values.setNumber(Property::AlphaCutoff, cutoff->number());
    }
    values.setNumber(Property::Shading, part.isSet("unlit") ? static_cast<int>(ShadingModel::Unlit) : 0);
}

void PartMaterials::giveTo(Reading& reading) const
{
    QHash<const Mesh*, const std::vector<Material>*> partsOf;
    for (const auto& [index, parts] : m_parts) {
        partsOf.insert(reading.meshes[index].get(), &parts);
    }
    std::map<std::pair<std::vector<double>, const Image*>, MaterialId> known;
    const auto idOf = [&](Material material, bool flat) {
        if (flat) {
            material.values.setNumber(Property::Shading, 0); // A flat shape is unlit whatever its material says.
        }
        if (material == Material()) {
            return noMaterial;
        }
        const double* numbers = material.values.common();
        MaterialId& id =
            known[{{numbers, numbers + PropertyValues::capacity}, material.map(MapSlot::BaseColor).image.get()}];
        return id = id == noMaterial ? appendMaterial(reading.document, std::move(material)) : id;
    };
    for (Shared<Node>& node : reading.document.nodes) {
        if (const auto* parts = partsOf.value(node->mesh.get()); parts && node->materials.empty()) {
            std::vector<MaterialId>& ids = node.edit().materials;
            std::ranges::transform(*parts, std::back_inserter(ids),
                                   [&](const Material& part) { return idOf(part, infoOf(node->type).flat); });
            ids.resize(std::ranges::count(ids, noMaterial) == std::ssize(ids) ? 0 : ids.size());
        }
    }
    if (!known.empty()) {
        nameMaterials(reading.document);
    }
}

void dropIdleStrokes(Document& document)
{
    const auto isIdle = [&](const Address& address) {
        return (address.property == Property::Filled || address.property == Property::StrokeWidth)
            && document.node(address.owner).type != NodeType::Outline;
    };
    for (Shared<Node>& node : document.nodes) {
        if (node->type != NodeType::Outline
            && (node->values.flag(Property::StrokeWidth) || !node->values.flag(Property::Filled))) {
            node.edit().values.setNumber(Property::StrokeWidth, 0);
            node.edit().values.setNumber(Property::Filled, 1);
        }
    }
    for (Shared<Clip>& clip : document.clips) {
        clip.edit().channels.eraseIf([&](const ChannelId& id) { return isIdle(id.address); });
        std::erase_if(clip.edit().fixed, [&](const auto& entry) { return isIdle(entry.first); });
    }
}

} // namespace keyarc::json
