#pragma once

#include "core/eval/surface/Look.h"
#include "widgets/render/Picture.h"

#include <QImage>
#include <QVariantList>

namespace keyarc {

/// Shader feature bits. Each combination in use is compiled as a separate shader, since a software rasteriser executes
/// both sides of every branch. The lowest mapSlotCount bits say which MapSlots are filled.
namespace feature {
constexpr unsigned flat = 1U << mapSlotCount; ///< A flat shape, which writes its plane's depth.
constexpr unsigned linear = flat << 1; ///< Colours are in linear light. Without it they stay sRGB, and so are exact.
constexpr unsigned lit = flat << 2;
constexpr unsigned specular = flat << 3;
constexpr unsigned gloss = flat << 4;
constexpr unsigned glass = flat << 5;
constexpr unsigned cuts = flat << 6;          ///< Alpha may discard a pixel.
constexpr unsigned premultiplied = flat << 7; ///< The base colour map is an image node's picture.
constexpr unsigned clay = flat << 8;          ///< The base colour map gives only alpha.
constexpr unsigned ink = flat << 9;           ///< Vertex colours also give only alpha.
constexpr unsigned tangents = flat << 10;
constexpr unsigned lamps = flat << 11; ///< Some light is not a sun.
constexpr unsigned neutral = flat << 12;
constexpr unsigned filmic = flat << 13;
constexpr unsigned linearCanvas = flat << 14; ///< It draws with Blending::Linear.
constexpr unsigned overlay = flat << 15;      ///< An editor overlay, such as the grid, and not part of the scene.
} // namespace feature

[[nodiscard]] constexpr unsigned featureOf(MapSlot slot)
{
    return 1U << static_cast<int>(slot);
}

/// The #define lines for these features, to put before a shader's source.
[[nodiscard]] QByteArray definesOf(unsigned features);

/// The material data that the instances of a batch share.
struct Paint {
    int number = 0; ///< Unique in its draw list. Sorting uses this, so that the order does not depend on addresses.
    unsigned features = 0;
    std::array<PlacedMap, mapSlotCount> maps;
    /// As the shaders read them: metal, roughness, normal scale and occlusion strength; emission and transmission;
    /// specular colour; and two rows of each map's transform.
    QVariantList numbers;
    QImage sheet;        ///< If not null, it stands for the base colour map; see ArtSheet.
    int sheetNumber = 0; ///< Counts the sheets of a draw list, so that their textures are reused.
};

/// Adapts a look to the picture's shading mode. Solid shading leaves flat art unchanged.
[[nodiscard]] Look lookInMode(Look look, const Picture& picture, bool flatArt);
/// An unlit version of the look, for lines and points, which have no normals.
[[nodiscard]] Look withoutLight(Look look);

/// The fraction of the light from behind that a look blocks, ignoring its maps. Glass counts as a fifth, for its
/// reflections.
[[nodiscard]] double coverageOf(const Look& look);

/// The features that show a look on this part of a surface.
[[nodiscard]] unsigned featuresOf(const Look& look, const Surface& surface, int part, const Picture& picture);
/// The subset of `features` that decides which pixels are covered.
[[nodiscard]] unsigned coveringFeatures(unsigned features);
/// The result has only the maps that `features` name.
[[nodiscard]] Paint paintOf(const Look& look, unsigned features);

[[nodiscard]] QVariant uniformOf(const Vec4& numbers);

} // namespace keyarc
