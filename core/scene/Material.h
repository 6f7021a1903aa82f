#pragma once

#include "core/scene/Passthrough.h"
#include "core/scene/PropertyValues.h"

namespace keyarc {

/// Files use Material::fileId instead. Ids start far above any NodeId, so that Address::owner is never ambiguous.
///
/// A material owns properties as a node does, so the same code keys, layers and saves both. Nodes refer to materials
/// and meshes do not, so assigning a material copies no vertices.
using MaterialId = int;
constexpr MaterialId noMaterial = 0;
constexpr MaterialId firstMaterial = 1 << 30;

/// What a texture changes. The channels are glTF's.
enum class MapSlot {
    BaseColor,  ///< sRGB and alpha.
    MetalRough, ///< Roughness in green and metal in blue. With specular and gloss: sRGB specular, and gloss in alpha.
    Normal,
    Occlusion, ///< In red.
    Emission,  ///< sRGB.
    Opacity,   ///< Its alpha if it has any, or else its grey. It takes the place of the base colour map's alpha.
};
constexpr int mapSlotCount = 6;

struct MapInfo {
    MapSlot slot;
    QString name; ///< Used in files, and as the key of the map's passthrough data.
    QString label;
};
[[nodiscard]] std::span<const MapInfo> mapSlots();
[[nodiscard]] const MapInfo& infoOf(MapSlot slot);

enum class Wrap { Repeat, Clamp, Mirror };
/// OpenGL's texture filters. Auto, for a file that names none, is linear with mipmaps.
enum class Filter { Auto, Nearest, Linear, NearestMipNearest, LinearMipNearest, NearestMipLinear, LinearMipLinear };

/// A picture, and how it is read.
struct TextureMap {
    std::shared_ptr<const Image> image; ///< Null in an empty slot.
    int uvSet = 0;
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    Filter magnify = Filter::Auto;
    Filter minify = Filter::Auto;

    bool operator==(const TextureMap&) const = default;
};

struct Material {
    MaterialId id = noMaterial;
    QString fileId; ///< Unique among materials, and unchanged by renaming.
    QString name;   ///< As its file gave it, so it may repeat or be empty.
    PropertyValues values{Owner::Material};
    std::array<TextureMap, mapSlotCount> maps;
    /// One for each number of Property::Parameters: a map's transform, as "baseColor/offset/0", or a path within glTF's
    /// extensions, as "KHR_materials_sheen/sheenColorFactor/2". The numbers are in glTF's units.
    QStringList parameters;
    Passthrough passthrough;

    [[nodiscard]] const TextureMap& map(MapSlot slot) const { return maps[static_cast<int>(slot)]; }
    [[nodiscard]] TextureMap& map(MapSlot slot) { return maps[static_cast<int>(slot)]; }
    [[nodiscard]] const QString& title() const { return name.isEmpty() ? fileId : name; }
    /// Adds the parameter if it is new. Returns its index.
    int setParameter(const QString& parameter, double value);
    /// A label such as "Sheen color B".
    [[nodiscard]] QString parameterLabel(int index) const;
    /// Maps a UV to offset + scale · UV. An identity offset or scale adds no parameters.
    void setUvTransform(MapSlot slot, const Vec2& offset, const Vec2& scale);

    bool operator==(const Material&) const = default;
};

[[nodiscard]] bool isParameterName(const QString& text);
/// The value that glTF gives a parameter that a material leaves out.
[[nodiscard]] double parameterDefault(const QString& parameter);

} // namespace keyarc
