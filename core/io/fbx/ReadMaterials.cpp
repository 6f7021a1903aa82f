#include "core/io/Imported.h"
#include "core/io/fbx/Fbx.h"
#include "core/io/fbx/Reading.h"
#include "core/io/pictures/MetalRough.h"
#include "core/pictures/PictureBytes.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace keyarc::fbx {
namespace {

/// Maya and 3ds Max write their physical materials as properties of their own, each family under other names. This
/// reduces "Maya|TEX_color_map" to "color", and "3dsMax|Parameters|base_color" to "basecolor". Empty for FBX's own.
QByteArray roleOf(Text property)
{
    if ((!property.starts_with("Maya|") && !property.starts_with("3dsMax|"))
        || property.find("|extension|") != Text::npos) {
        return {};
    }
    property.remove_prefix(property.rfind('|') + 1);
    property.remove_prefix(property.starts_with("TEX_") ? 4 : 0);
    const QByteArray role = QByteArrayView(property).toByteArray().toLower().replace('_', "");
    return role.endsWith("map") ? role.chopped(3) : role;
}

using Names = std::initializer_list<Text>;

class MaterialReader {
public:
    MaterialReader(FbxReading& reading, const Object& source, Textures textures, std::span<const Text> uvSets)
        : m_reading(reading)
        , m_source(source)
        , m_textures(std::move(textures))
        , m_uvSets(uvSets)
        , m_id(appendMaterial(reading.document, {.name = reading.text(source.name)}))
        , m_usesBlendersSlots(reading.file.author != Author::Other)
    {
        std::ranges::copy_if(source.sources, std::back_inserter(m_textures),
                             [](const Connection& from) { return from.object->kind.ends_with("Texture"); });
        for (const ObjectProperty& property : source.properties) {
            if (const QByteArray role = roleOf(property.name); property.width > 0 && !role.isEmpty()) {
                m_physical.try_emplace(role.toStdString(), property.name);
            }
        }
    }

    MaterialId read()
    {
        readMap(MapSlot::BaseColor, take({"basecolor", "color", "DiffuseColor", "Diffuse"}));
        readMap(MapSlot::Emission, take({"emissioncolor", "emitcolor", "emissive", "emission", "EmissiveColor"}));
        readMap(MapSlot::Occlusion, take({"ao", "ambientocclusion"}));
        readNormalMap();
        readColors();
        readMetalAndRoughness();
        readOpacity();
        keepTheRest();
        return m_id;
    }

private:
    [[nodiscard]] Material& material() const { return m_reading.document.editMaterial(m_id); }

    /// The name of the first of these roles that a physical material has; otherwise `usual`.
    [[nodiscard]] Text physical(Names roles, Text usual = {}) const
    {
        const auto* found = std::ranges::find_if(roles, [&](Text role) { return m_physical.contains(role); });
        return found == roles.end() ? usual : m_physical.find(*found)->second;
    }

    /// Takes the textures on these roles and properties off the list, and returns the first that has a file.
    const Object* take(Names names)
    {
        const Object* first = nullptr;
        for (const Text name : names) {
            std::erase_if(m_textures, [&](const Connection& texture) {
                const bool named = texture.property == name || roleOf(texture.property) == QByteArrayView(name);
                const Object* file = named ? fileTextureOf(*texture.object) : nullptr;
                first = first ? first : file;
                if (file && texture.object->parts("Texture").size() > 1) {
                    m_reading.leftOut["only the lowest layer is read of the layered textures of %1"] << material().name;
                }
                return file != nullptr;
            });
        }
        return first;
    }

    void readMap(MapSlot slot, const Object* texture)
    {
        if (const auto picture = texture ? pictureOf(m_reading, *texture) : nullptr) {
            material().map(slot).image = picture;
            placeTexture(*texture, m_uvSets, slot, material());
        }
    }

    /// A bump slot may hold normals or heights, and only normals are drawn.
    void readNormalMap()
    {
        readMap(MapSlot::Normal, take({"normal", "norm", "normalcamera", "geometrynormal", "NormalMap"}));
        if (const Textures before = m_textures; !material().map(MapSlot::Normal).image) {
            const Object* bump = take({"bump", "Bump"});
            const auto image = bump ? pictureOf(m_reading, *bump) : nullptr;
            const auto raster = image ? rasterOf(image->bytes) : std::nullopt;
            raster&& isNormalMap(*raster) ? readMap(MapSlot::Normal, bump) : void(m_textures = before);
        }
        if (material().map(MapSlot::Normal).image && m_source.number("BumpFactor", 1) != 0) {
            m_reading.bind({m_id, Property::NormalScale}, {inputOf(m_source, "BumpFactor", 0, 1)});
        }
    }

    /// A texture takes the place of its colour, but Keyarc's own files tint theirs with it, as three.js does.
    void readColor(Property property, MapSlot slot, Text color, double fallback, const FbxInput& factor)
    {
        const bool replaced = material().map(slot).image && m_reading.file.author != Author::Keyarc;
        for (int channel = 0; channel < 3; ++channel) {
            m_reading.bind({m_id, property, channel},
                           {replaced ? FbxInput{.value = 1} : inputOf(m_source, color, channel, fallback), factor},
                           [](auto in) { return linearToSrgb(in[0] * in[1]); });
        }
    }

    void readColors()
    {
        const Text base = physical({"basecolor"}, m_source.find("DiffuseColor") ? "DiffuseColor" : "Diffuse");
        const bool isPhysical = !roleOf(base).isEmpty();
        const bool weighted = base != "Diffuse" && !material().map(MapSlot::BaseColor).image;
        const Text factor = isPhysical ? physical({"base", "baseweight"}) : "DiffuseFactor";
        readColor(Property::BaseColor, MapSlot::BaseColor, base, 0.8,
                  weighted ? inputOf(m_source, factor, 0, 1) : FbxInput{.value = 1});
        const Text glow = physical({"emissioncolor", "emitcolor", "emissive"}, "EmissiveColor");
        const Text strength =
            isPhysical ? physical({"emission", "emissionweight", "emissiveintensity"}) : "EmissiveFactor";
        readColor(Property::Emission, MapSlot::Emission, glow, 0, {.value = 1});
        if (!material().values.vector(Property::Emission).isZero(0) || m_reading.changes(m_source, glow)
            || m_reading.changes(m_source, strength)) {
            m_reading.bind({m_id, Property::EmissionStrength}, {inputOf(m_source, strength, 0, 1)});
        }
    }

    /// Blender puts roughness and metalness in the slots for shininess and reflection.
    void readMetalAndRoughness()
    {
        const bool glossy =
            m_source.number(physical({"roughnessinv"})) != 0 || m_source.number(physical({"useglossiness"})) == 1;
        const Text roughness =
            glossy ? physical({"glossiness", "roughness"}) : physical({"specularroughness", "roughness"});
        const Text shininess =
            m_source.findOwn("ShininessExponent") || !m_source.find("Shininess") ? "ShininessExponent" : "Shininess";
        if (!roughness.empty()) {
            m_reading.bind({m_id, Property::Roughness}, {inputOf(m_source, roughness)},
                           [=](auto in) { return glossy ? 1 - in[0] : in[0]; });
        } else if (QByteArrayView((*m_source.record)["ShadingModel"].value().text)
                       .compare("lambert", Qt::CaseInsensitive)
                   != 0) {
            m_reading.bind({m_id, Property::Roughness}, {inputOf(m_source, shininess)},
                           [=, least = m_usesBlendersSlots ? 0.0 : 0.1](auto in) {
                               return std::max(1 - std::sqrt(std::max(in[0], 0.0)) / 10, least);
                           });
        }
        const Text metalness =
            physical({"metalness", "metallic", "basemetalness"}, m_usesBlendersSlots ? "ReflectionFactor" : "");
        m_reading.bind({m_id, Property::Metallic}, {inputOf(m_source, metalness)});

        const Object* rough = take(
            {"specularroughness", "roughness", "glossiness", m_usesBlendersSlots ? "ShininessExponent" : "roughness"});
        const Object* metal =
            take({"metalness", "metallic", "basemetalness", m_usesBlendersSlots ? "ReflectionFactor" : "metallic"});
        const auto roughMap = rough ? pictureOf(m_reading, *rough) : nullptr;
        const auto metalMap = metal ? pictureOf(m_reading, *metal) : nullptr;
        if (!roughMap && !metalMap) {
            return;
        }
        // A new picture would hold the bytes of one that may only be linked.
        const bool linked = (roughMap && !roughMap->link.isEmpty()) || (metalMap && !metalMap->link.isEmpty());
        const bool alone =
            roughMap && !glossy && (metalMap == roughMap || (!metalMap && !material().values.flag(Property::Metallic)));
        const auto both = alone ? roughMap
            : linked            ? nullptr
                                : mergedMetalRough(roughMap.get(), metalMap.get(), glossy);
        if (!both) {
            m_reading.leftOut["the roughness and metalness maps of %1 cannot be combined"] << material().name;
            return;
        }
        material().map(MapSlot::MetalRough).image = both;
        placeTexture(roughMap ? *rough : *metal, m_uvSets, MapSlot::MetalRough, material());
        roughMap ? material().values.setNumber(Property::Roughness, 1) : void();
        metalMap ? material().values.setNumber(Property::Metallic, 1) : void();
    }

    void readOpacity()
    {
        const bool fades =
            m_reading.changes(m_source, "TransparencyFactor") || m_reading.changes(m_source, "TransparentColor");
        const Object* texture =
            take({"opacity", "geometryopacity", "cutout", "alpha", "TransparentColor", "TransparencyFactor"});
        const auto image = texture ? pictureOf(m_reading, *texture) : nullptr;
        const auto tint = [&](int channel) {
            return m_usesBlendersSlots ? FbxInput{.value = 1} : inputOf(m_source, "TransparentColor", channel);
        };
        if (m_source.findOwn("Opacity") && !fades) {
            m_reading.bind({m_id, Property::BaseAlpha}, {inputOf(m_source, "Opacity")});
        } else {
            m_reading.bind({m_id, Property::BaseAlpha},
                           {inputOf(m_source, "TransparencyFactor"), tint(0), tint(1), tint(2)},
                           [](auto in) { return 1 - in[0] * (in[1] + in[2] + in[3]) / 3; });
        }
        // Some exporters write an opacity of 0 for what is opaque, or where a texture gives it.
        PropertyValues& values = material().values;
        if (!fades && m_reading.file.author != Author::Keyarc && (image || values.number(Property::BaseAlpha) == 0)) {
            values.setNumber(Property::BaseAlpha, 1);
        }
        const Image* base = material().map(MapSlot::BaseColor).image.get();
        const AlphaMode mode = fades || values.number(Property::BaseAlpha) < 1 ? AlphaMode::Blend
            : image                                                            ? alphaModeFor(*image, base)
                                                                               : AlphaMode::Opaque;
        values.setNumber(Property::Transparency, static_cast<int>(mode));
        image.get() == base ? void() : readMap(MapSlot::Opacity, texture);
    }

    void keepTheRest()
    {
        QJsonObject kept;
        Fragment fragment;
        for (const Text name :
             {"AmbientColor", "AmbientFactor", "SpecularColor", "SpecularFactor", "ReflectionColor"}) {
            if (const ObjectProperty* own = m_source.findOwn(name);
                own && own->width > 0 && (m_reading.file.author != Author::Keyarc || own->flags == "A")) {
                kept[QString::fromUtf8(name)] = own->width == 3
                    ? QJsonArray{own->value.x(), own->value.y(), own->value.z()}
                    : QJsonArray{own->value.x()};
            }
        }
        QJsonObject maps;
        for (const auto& [object, property] : m_textures) {
            const Object* texture = fileTextureOf(*object);
            const QString name = m_reading.text(property);
            const bool standard =
                !name.isEmpty() && std::ranges::all_of(name, [](QChar letter) { return letter.isLetter(); });
            if (!texture || !standard) {
                m_reading.leftOut["some procedural or special textures of %1 are not read"] << material().name;
            } else if (const auto image = maps.contains(name) ? nullptr : pictureOf(m_reading, *texture)) {
                maps[name] = 0;
                fragment.references.push_back({"/maps/" + name, "images", std::nullopt, image});
            }
        }
        if (!maps.isEmpty()) {
            kept["maps"] = maps;
        }
        if (!kept.isEmpty()) {
            fragment.json = QJsonDocument(kept).toJson(QJsonDocument::Compact);
            material().passthrough[keptFbxKey] = std::move(fragment);
        }
    }

    FbxReading& m_reading;
    const Object& m_source;
    Textures m_textures; ///< Those not yet read.
    std::span<const Text> m_uvSets;
    MaterialId m_id;
    bool m_usesBlendersSlots;
    std::map<std::string, Text, std::less<>> m_physical; ///< Names of properties, by role.
};

} // namespace

MaterialId readMaterial(FbxReading& reading, const Object* material, const Textures& textures,
                        std::span<const Text> uvSets)
{
    static const Record nothing;
    static const Object plain{.record = &nothing};
    std::vector<const Object*> key{material};
    std::ranges::transform(textures, std::back_inserter(key), &Connection::object);
    MaterialId& id = reading.materials[key];
    return id = id != noMaterial ? id : MaterialReader(reading, material ? *material : plain, textures, uvSets).read();
}

} // namespace keyarc::fbx
