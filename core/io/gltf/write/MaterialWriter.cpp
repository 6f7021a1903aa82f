#include "core/io/gltf/write/MaterialWriter.h"

#include "core/io/gltf/Codes.h"

#include <QRegularExpression>

namespace keyarc::gltf {
namespace {

Product times(Product a, const Product& b)
{
    a.constant *= b.constant;
    a.factors.insert(a.factors.end(), b.factors.begin(), b.factors.end());
    return a;
}

/// Whether a field lies within a textureInfo that the material no longer has.
bool isOrphaned(const Json& material, const std::string& path)
{
    const std::string_view end = "Texture/";
    const std::size_t at = path.rfind(end);
    return at != std::string::npos && !peek(material, path.substr(0, at + end.size() - 1)).is_object();
}

} // namespace

MaterialWriter::MaterialWriter(Output& output, AnimationWriter& animations, const Document& document,
                               const BakedScene& baked)
    : m_output(output)
    , m_animations(animations)
    , m_document(document)
{
    std::map<MaterialId, std::set<Tint>> tints;
    for (const auto& [id, holder] : baked.holders.asKeyValueRange()) {
        const Node& node = document.node(id);
        const Mesh* mesh = baked.still.node(holder).mesh.get();
        for (std::size_t part = 0; mesh && !infoOf(node.type).flat && part < mesh->parts.size(); ++part) {
            tints[node.materialOf(part)].insert(tintOf(node, mesh->parts[part]));
        }
    }
    for (const Shared<Material>& material : document.materials) {
        const std::set<Tint>& wanted = tints[material->id];
        add(*material, m_sharedTints[material->id] = wanted.size() == 1 ? *wanted.begin() : Tint());
    }
}

const Product& MaterialWriter::opacityOf(NodeId node)
{
    std::vector<NodeId> chain;
    for (NodeId at = node; !m_opacities.contains(at); at = m_document.node(at).parent) {
        chain.push_back(at);
    }
    for (const NodeId at : chain | std::views::reverse) {
        m_opacities[at] =
            times(m_opacities[m_document.node(at).parent], m_animations.simplified({1, {{at, Property::Opacity}}}));
    }
    return m_opacities[node];
}

MaterialWriter::Tint MaterialWriter::tintOf(const Node& node, const MeshPart& part)
{
    const Property color = part.stroke ? Property::StrokeColor : Property::Color;
    Tint tint;
    for (int channel = 0; channel < 3; ++channel) {
        tint[channel] = m_animations.simplified({1, {{node.id, color, channel}}});
    }
    tint[3] = opacityOf(node.id);
    return tint;
}

int MaterialWriter::materialOf(const Node& node, const Mesh& mesh, std::size_t part)
{
    const MaterialId id = node.materialOf(part);
    const Tint tint = tintOf(node, mesh.parts[part]);
    const bool flat = infoOf(node.type).flat;
    if (tint == m_sharedTints[id] && !flat && (id != noMaterial || node.type == NodeType::Mesh)) {
        return m_document.indexOfMaterial(id);
    }
    const auto [entry, added] = m_tinted.try_emplace({id, node.image.get(), flat, tint});
    if (!added) {
        return entry->second;
    }
    Material& material = m_made.emplace_back(id == noMaterial ? Material() : m_document.material(id));
    material.name = id == noMaterial ? QString("%1 %2").arg(node.name).arg(m_written.size() + 1)
                                     : QString("%1 (%2)").arg(material.title(), node.name);
    if (flat) {
        material.values.setNumber(Property::Shading, static_cast<int>(ShadingModel::Unlit));
    }
    if (node.image) {
        material.map(MapSlot::BaseColor) = {node.image, 0, Wrap::Clamp, Wrap::Clamp};
        material.passthrough.erase(infoOf(MapSlot::BaseColor).name);
    }
    entry->second = add(material, tint, node.image != nullptr);
    m_copies[m_document.indexOfMaterial(id)].push_back(entry->second);
    return entry->second;
}

void MaterialWriter::addMap(const Material& material, MapSlot slot, const PictureUse& use, Json& object)
{
    const std::string path = pathOf(slot, material.values.choice<ShadingModel>(Property::Shading));
    const TextureMap& map = material.map(slot);
    take(object, path);
    if (!map.image) {
        return;
    }
    Json left = m_output.resolved(material.passthrough, infoOf(slot).name);
    Json texture = left.value("texture", Json::object());
    Json sampler = left.value("sampler", Json::object());
    Json info = left.value("info", Json::object());

    // An extension without a source is the one through which the picture came.
    const auto* const through = std::ranges::find_if(pictureExtensions, [&](const char* name) {
        return peek(texture, extensionPath(name)).is_object()
            && peek(texture, extensionPath(name) + "/source").is_null();
    });
    if (through != pictureExtensions.end()) {
        texture["extensions"][*through]["source"] = Output::indexInto("images", m_output.addImage(*map.image));
        m_output.required.insert(*through);
    } else {
        const int image =
            left.contains("asGiven") && !use.opacity ? m_output.addImage(*map.image) : m_output.addPortableImage(use);
        if (image < 0) {
            return;
        }
        texture["source"] = Output::indexInto("images", image);
    }
    sampler.update({{"wrapS", wrapCodes[int(map.wrapU)]},
                    {"wrapT", wrapCodes[int(map.wrapV)]},
                    {"magFilter", filterCodes[int(map.magnify)]},
                    {"minFilter", filterCodes[int(map.minify)]}});
    if (const int index = m_output.addSampler(std::move(sampler)); index >= 0) {
        texture["sampler"] = index;
    }
    info["index"] = Output::indexInto("textures", m_output.addOnce("textures", std::move(texture)));
    if (map.uvSet != 0) {
        info["texCoord"] = map.uvSet;
    }
    object[Pointer(path)] = std::move(info);
}

int MaterialWriter::add(const Material& given, const Tint& tint, bool upright)
{
    // glTF has no map for opacity alone, so that goes into the alpha of the base colour's.
    const bool onlyMask = given.map(MapSlot::Opacity).image && !given.map(MapSlot::BaseColor).image;
    if (onlyMask) {
        Material& masked = m_made.emplace_back(given);
        masked.map(MapSlot::BaseColor) = given.map(MapSlot::Opacity);
        masked.parameters.replaceInStrings(QRegularExpression("^opacity/"), "baseColor/");
    }
    const Material& material = onlyMask ? m_made.back() : given;
    const auto shading = material.values.choice<ShadingModel>(Property::Shading);
    Json object = m_output.resolved(material.passthrough, "material");
    if (!material.name.isEmpty()) {
        object["name"] = material.name.toStdString();
    }
    if (shading == ShadingModel::MetalRough) {
        take(object, extensionPath(glossExtension));
    } else if (Json& marker = object["extensions"][shading == ShadingModel::Unlit ? unlitExtension : glossExtension];
               marker.is_null()) {
        marker = Json::object();
    }
    if (shading != ShadingModel::Unlit) {
        take(object, extensionPath(unlitExtension));
    }
    const Image* opacity = material.map(MapSlot::Opacity).image.get();
    addMap(material, MapSlot::BaseColor,
           {onlyMask ? nullptr : material.map(MapSlot::BaseColor).image.get(), opacity, upright}, object);
    for (const MapSlot slot : {MapSlot::MetalRough, MapSlot::Normal, MapSlot::Occlusion, MapSlot::Emission}) {
        addMap(material, slot, {material.map(slot).image.get()}, object);
    }

    std::vector<DrivenField> fields = m_animations.fieldsOf(bindingsOf(material), material.values);
    std::erase_if(fields, [&](const DrivenField& field) { return isOrphaned(object, field.binding.path); });
    auto mode = material.values.choice<AlphaMode>(Property::Transparency);
    std::vector<Product>& color = fields.front().numbers;
    if (upright || tint[3] != Product()) {
        color[3] = mode == AlphaMode::Opaque ? Product() : color[3];
        mode = AlphaMode::Blend;
    }
    std::ranges::transform(color, tint, color.begin(), times);
    if (mode != AlphaMode::Opaque) {
        object["alphaMode"] = alphaModeNames[static_cast<int>(mode)];
    }
    m_animations.animate("/materials/" + std::to_string(m_written.size()),
                         m_animations.write(std::move(fields), object));
    prune(object);
    m_written.push_back(&material);
    return m_output.add("materials", std::move(object));
}

Json MaterialWriter::vrmProperties()
{
    Json list;
    if (std::ranges::any_of(m_written, [](const Material* at) { return at->passthrough.contains("vrm"); })) {
        for (const Material* material : m_written) {
            const Json own = m_output.resolved(material->passthrough, "vrm");
            list.push_back(own.empty() ? Json{{"name", material->name.toStdString()}, {"shader", "VRM_USE_GLTFSHADER"}}
                                       : own);
        }
    }
    return list;
}

void MaterialWriter::bindCopies(Json& root) const
{
    const auto extend = [this](Json& binds) {
        for (Json bind : Json(binds)) {
            const Json material = peek(bind, "/material");
            const auto copies = isIndex(material) ? m_copies.find(material.get<int>()) : m_copies.end();
            for (const int copy : copies == m_copies.end() ? std::span<const int>() : copies->second) {
                bind["material"] = copy;
                binds.push_back(bind);
            }
        }
    };
    for (const char* kind : {"preset", "custom"}) {
        const std::string path = extensionPath("VRMC_vrm") + "/expressions/" + kind;
        if (!peek(root, path).is_object()) {
            continue;
        }
        for (Json& expression : root[Pointer(path)]) {
            for (const std::string list : {"materialColorBinds", "textureTransformBinds"}) {
                if (peek(expression, '/' + list).is_array()) {
                    extend(expression[list]);
                }
            }
        }
    }
}

} // namespace keyarc::gltf
