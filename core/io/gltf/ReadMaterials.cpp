#include "core/io/Imported.h"
#include "core/io/gltf/Bindings.h"
#include "core/io/gltf/Codes.h"
#include "core/io/gltf/Reading.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/pictures/PictureBytes.h"

namespace keyarc::gltf {
namespace {

/// Removes the field, and returns the index of its value in `codes`. Any other value is left in place, and gives 0.
template <class Choice>
Choice takeChoice(Json& object, const char* name, const auto& codes)
{
    const Json& value = peek(object, std::string("/") + name);
    const auto found = std::ranges::find_if(codes, [&](const auto& code) { return value == code; });
    if (found == codes.end()) {
        return {};
    }
    object.erase(name);
    return static_cast<Choice>(found - codes.begin());
}

Json objectAt(Input& input, const std::string& list, int index)
{
    const Field field = input.item(list, index);
    return parsed(field.unread());
}

/// Takes the picture, its sampler and its UV set out of a textureInfo. Returns what is left of the texture.
Json takeMap(Input& input, Json& info, TextureMap& map)
{
    const int index = input.link(take(info, "/index"), "textures");
    Json texture = index < 0 ? Json::object() : objectAt(input, "textures", index);
    for (const char* path : {"/texCoord", "/extensions/KHR_texture_transform/texCoord"}) {
        const Json set = take(info, path);
        map.uvSet = isIndex(set) ? set.get<int>() : map.uvSet;
    }
    int source = input.link(take(texture, "/source"), "images");
    for (const char* extension : pictureExtensions) {
        source = source >= 0 ? source : input.link(take(texture, extensionPath(extension) + "/source"), "images");
    }
    map.image = source < 0 ? nullptr : input.image(source);
    const int samplerIndex = input.link(take(texture, "/sampler"), "samplers");
    Json sampler = samplerIndex < 0 ? Json::object() : objectAt(input, "samplers", samplerIndex);
    map.wrapU = takeChoice<Wrap>(sampler, "wrapS", wrapCodes);
    map.wrapV = takeChoice<Wrap>(sampler, "wrapT", wrapCodes);
    map.magnify = takeChoice<Filter>(sampler, "magFilter", std::span(filterCodes).first(3));
    map.minify = takeChoice<Filter>(sampler, "minFilter", filterCodes);
    input.rank(texture, index);
    Json left{{"texture", std::move(texture)}, {"sampler", std::move(sampler)}};
    // glTF allows only PNG and JPEG without an extension, but another format is exported as it was imported.
    if (map.image && portableExtensionOf(map.image->bytes).isEmpty() && !isSvg(map.image->bytes)) {
        left["asGiven"] = true;
    }
    return left;
}

/// Makes a parameter of each number, or list of numbers, that can be one.
void takeParameters(Json& object, const std::string& at, Material& material)
{
    for (auto member = object.begin(); member != object.end();) {
        const std::string path = at + (Pointer() / member.key()).to_string();
        const auto fits = [](const Json& value) {
            return value.is_number() && std::abs(value.get<double>()) <= limits::number;
        };
        const bool isList =
            member->is_array() && !member->empty() && member->size() <= 4 && std::ranges::all_of(*member, fits);
        const QString name = isList || fits(*member) ? parameterAt(material, path) : QString();
        if (member->is_object() && member.key() != "extras") {
            takeParameters(*member, path, material);
        }
        if (name.isEmpty() || material.parameters.size() >= limits::materialParameters
            || path.ends_with("/emissiveStrength") || path.ends_with("/diffuseFactor")
            || path.ends_with("/glossinessFactor")) {
            ++member;
            continue;
        }
        for (int component = 0; const Json& number : *member) {
            material.setParameter(isList ? name + '/' + QString::number(component++) : name, number.get<double>());
        }
        member = object.erase(member);
    }
}

Material readMaterial(Input& input, int index)
{
    const Json given = objectAt(input, "materials", index);
    Json fields = given;
    Material material{.id = firstMaterial + index, .name = textOf(take(fields, "/name"))};
    const ShadingModel shading = peek(fields, extensionPath(unlitExtension)).is_object() ? ShadingModel::Unlit
        : peek(fields, extensionPath(glossExtension)).is_object()                        ? ShadingModel::SpecularGloss
                                                                                         : ShadingModel::MetalRough;
    material.values.setNumber(Property::Shading, static_cast<int>(shading));
    material.values.setNumber(Property::Transparency, takeChoice<int>(fields, "alphaMode", alphaModeNames));
    std::map<MapSlot, Json> leftOfMaps;
    for (const MapInfo& slot : mapSlots()) {
        if (const std::string path = pathOf(slot.slot, shading); !path.empty() && peek(fields, path).is_object()) {
            leftOfMaps[slot.slot] = takeMap(input, fields[Pointer(path)], material.map(slot.slot));
        }
    }
    takeBindings(fields, bindingsOf(material), material.values);
    takeParameters(fields, "", material);
    for (auto& [slot, left] : leftOfMaps) {
        left["info"] = take(fields, pathOf(slot, shading));
        const std::string transform = extensionPath("KHR_texture_transform");
        if (peek(left["info"], transform) == Json::object()
            && !peek(given, pathOf(slot, shading) + transform).empty()) {
            take(left["info"], transform);
        }
        prune(left);
        if (material.map(slot).image) {
            input.keep(std::move(left), "textures", infoOf(slot).name, material.passthrough);
        } else {
            material.map(slot) = {};
        }
    }
    if (peek(fields, extensionPath(unlitExtension)) == Json::object()) {
        take(fields, extensionPath(unlitExtension));
    }
    prune(fields);
    input.keep(std::move(fields), "materials", "material", material.passthrough);
    return material;
}

} // namespace

void readMaterials(Input& input)
{
    for (int index = 0; index < input.count("materials"); ++index) {
        input.loaded.document.materials.emplace_back(readMaterial(input, index));
    }
    nameMaterials(input.loaded.document);
}

} // namespace keyarc::gltf
