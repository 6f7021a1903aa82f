#include "core/io/gltf/Bindings.h"

#include "core/scene/Lens.h"

namespace keyarc::gltf {
namespace {

constexpr auto transformPath = "/extensions/KHR_texture_transform/";

FieldBinding numberBinding(std::string path, int owner, Property property, std::optional<double> usual = {})
{
    return {std::move(path), {{owner, property}}, usual ? std::vector{*usual} : std::vector<double>()};
}

FieldBinding colorBinding(std::string path, int owner, Property property, double usual)
{
    return {std::move(path),
            {{owner, property, 0}, {owner, property, 1}, {owner, property, 2}},
            {usual, usual, usual},
            true};
}

/// Empty where the parameter belongs to a map that is not there.
std::string pathOfParameter(const Material& material, const QString& parameter)
{
    const auto slot = std::ranges::find(mapSlots(), parameter.section('/', 0, 0), &MapInfo::name);
    if (slot == mapSlots().end()) {
        return extensionPath(parameter.toStdString());
    }
    const std::string map = pathOf(slot->slot, material.values.choice<ShadingModel>(Property::Shading));
    return map.empty() || !material.map(slot->slot).image
        ? ""
        : map + transformPath + parameter.section('/', 1).toStdString();
}

void addParameters(const Material& material, std::vector<FieldBinding>& bindings)
{
    const bool metal = material.values.choice<ShadingModel>(Property::Shading) == ShadingModel::MetalRough;
    std::map<std::string, int> indices; // Sorted, so the numbers of a list follow each other.
    for (int index = 0; index < material.parameters.size(); ++index) {
        if (const QString& name = material.parameters[index]; !metal || !name.startsWith(glossExtension)) {
            indices[pathOfParameter(material, name)] = index;
        }
    }
    indices.erase("");
    for (const auto& [path, index] : indices) {
        const bool isList = path[path.size() - 2] == '/' && std::isdigit(path.back()) != 0;
        const std::string field = isList ? path.substr(0, path.size() - 2) : path;
        if (bindings.back().path != field) {
            bindings.push_back({.path = field, .isList = isList});
        }
        bindings.back().numbers.push_back({material.id, Property::Parameters, index});
    }
}

} // namespace

std::string pathOf(MapSlot slot, ShadingModel shading)
{
    const bool glossy = shading == ShadingModel::SpecularGloss;
    switch (slot) {
    case MapSlot::BaseColor:
        return glossy ? extensionPath(glossExtension) + "/diffuseTexture" : "/pbrMetallicRoughness/baseColorTexture";
    case MapSlot::MetalRough:
        return glossy ? extensionPath(glossExtension) + "/specularGlossinessTexture"
                      : "/pbrMetallicRoughness/metallicRoughnessTexture";
    case MapSlot::Normal: return "/normalTexture";
    case MapSlot::Occlusion: return "/occlusionTexture";
    case MapSlot::Emission: return "/emissiveTexture";
    case MapSlot::Opacity: break;
    }
    return {};
}

QString parameterAt(const Material& material, const std::string& path)
{
    QString name;
    if (path.starts_with("/extensions/KHR_materials_") && path.find("/extras") == std::string::npos) {
        name = QString::fromStdString(path).section('/', 2);
    }
    for (const MapInfo& info : mapSlots()) {
        const std::string map = pathOf(info.slot, material.values.choice<ShadingModel>(Property::Shading));
        if (material.map(info.slot).image && !map.empty() && path.starts_with(map + transformPath)) {
            name = info.name + '/' + QString::fromStdString(path.substr((map + transformPath).size()));
        }
    }
    return isParameterName(name) && !name.endsWith("/index") && !name.endsWith("/texCoord") ? name : QString();
}

std::vector<FieldBinding> bindingsOf(const Material& material)
{
    using enum Property;
    const MaterialId id = material.id;
    const bool glossy = material.values.choice<ShadingModel>(Shading) == ShadingModel::SpecularGloss;
    const std::string model = glossy ? extensionPath(glossExtension) : "/pbrMetallicRoughness";
    FieldBinding base = colorBinding(model + (glossy ? "/diffuseFactor" : "/baseColorFactor"), id, BaseColor, 1);
    base.numbers.push_back({id, BaseAlpha});
    base.defaults.push_back(1);
    std::vector bindings{
        base,
        numberBinding("/pbrMetallicRoughness/metallicFactor", id, Metallic, 1),
        numberBinding(model + (glossy ? "/glossinessFactor" : "/roughnessFactor"), id, Roughness, 1),
        colorBinding("/emissiveFactor", id, Emission, 0),
        numberBinding("/extensions/KHR_materials_emissive_strength/emissiveStrength", id, EmissionStrength, 1),
        numberBinding("/alphaCutoff", id, AlphaCutoff, 0.5),
        numberBinding("/doubleSided", id, DoubleSided, 0)};
    if (material.map(MapSlot::Normal).image) {
        bindings.push_back(numberBinding("/normalTexture/scale", id, NormalScale, 1));
    }
    if (material.map(MapSlot::Occlusion).image) {
        bindings.push_back(numberBinding("/occlusionTexture/strength", id, OcclusionStrength, 1));
    }
    addParameters(material, bindings);
    return bindings;
}

std::vector<FieldBinding> cameraBindings(NodeId node, const PropertyValues& values)
{
    if (values.choice<Projection>(Property::Projection) == Projection::Orthographic) {
        return {numberBinding("/orthographic/ymag", node, Property::Height),
                numberBinding("/orthographic/znear", node, Property::Near),
                numberBinding("/orthographic/zfar", node, Property::Far)};
    }
    constexpr double endless = 1e9; // A missing far plane means one at infinity.
    return {numberBinding("/perspective/yfov", node, Property::FocalLength),
            numberBinding("/perspective/znear", node, Property::Near),
            numberBinding("/perspective/zfar", node, Property::Far, endless)};
}

std::vector<FieldBinding> lightBindings(NodeId node, const PropertyValues& values)
{
    const auto type = values.choice<LightType>(Property::LightType);
    std::vector bindings{colorBinding("/color", node, Property::Color, 1),
                         numberBinding("/intensity", node, Property::Intensity, 1)};
    if (type != LightType::Sun) {
        bindings.push_back(numberBinding("/range", node, Property::LightRange, 0));
    }
    if (type == LightType::Spot) {
        bindings.push_back(numberBinding("/spot/innerConeAngle", node, Property::SpotInner, 0));
        bindings.push_back(numberBinding("/spot/outerConeAngle", node, Property::SpotAngle, std::numbers::pi / 4));
    }
    return bindings;
}

FieldBinding visibilityBinding(NodeId node)
{
    return numberBinding(extensionPath(visibilityExtension) + "/visible", node, Property::Visible, 1);
}

double fromGltf(Property property, double number, const PropertyValues& owner)
{
    switch (property) {
    case Property::FocalLength: return filmHeight / 2 / std::tan(std::clamp(number, 1e-6, 3.14) / 2);
    case Property::Height: return 2 * std::abs(number);
    case Property::SpotAngle:
    case Property::SpotInner: return 2 * toDegrees(number);
    case Property::Intensity: return number / owner.number(Property::LightUnit);
    case Property::Roughness: return toGltf(property, number, owner);
    default: return infoOf(property).type == ValueType::Color ? linearToSrgb(number) : number;
    }
}

double toGltf(Property property, double number, const PropertyValues& owner)
{
    switch (property) {
    case Property::FocalLength: return 2 * std::atan(filmHeight / 2 / number);
    case Property::Height: return number / 2;
    case Property::SpotAngle:
    case Property::SpotInner: return toRadians(number / 2);
    case Property::Intensity: return number * owner.number(Property::LightUnit);
    case Property::Roughness:
        return owner.choice<ShadingModel>(Property::Shading) == ShadingModel::SpecularGloss ? 1 - number : number;
    default: return infoOf(property).type == ValueType::Color ? srgbToLinear(number) : number;
    }
}

bool convertsLinearly(Property property)
{
    return property != Property::FocalLength && infoOf(property).type != ValueType::Color;
}

std::vector<double> numbersIn(const Json& object, const FieldBinding& binding)
{
    const Json& field = peek(object, binding.path);
    if (!binding.isList && (field.is_number() || field.is_boolean())) {
        return {field.is_boolean() ? double(field.get<bool>()) : field.get<double>()};
    }
    const bool fits = binding.isList && field.is_array() && field.size() == binding.numbers.size()
        && std::ranges::all_of(field, &Json::is_number);
    return fits ? field.get<std::vector<double>>() : binding.defaults;
}

void takeBindings(Json& object, std::span<const FieldBinding> bindings, PropertyValues& values)
{
    for (const FieldBinding& binding : bindings) {
        bool exact = true;
        for (std::size_t at = 0; const double number : numbersIn(object, binding)) {
            const auto [owner, property, index] = binding.numbers[at++];
            values.set(property, index, scalarValue(fromGltf(property, number, values)));
            const double held = toGltf(property, values.get(property, index).x(), values);
            exact = exact && std::abs(held - number) <= 1e-9 * std::abs(number) + 1e-12;
        }
        if (exact) {
            take(object, binding.path);
        }
    }
}

} // namespace keyarc::gltf
