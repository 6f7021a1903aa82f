#pragma once

#include "core/eval/surface/Look.h"
#include "widgets/render/Picture.h"

#include <QVariantList>

namespace keyarc {

/// What a shader must do. Each set that is used is compiled apart, since a software rasteriser takes both sides of
/// every branch. The bits below these say which MapSlots are filled.
namespace feature {
constexpr unsigned flat = 1U << mapSlotCount; ///< It writes its plane's depth.
constexpr unsigned linear = flat << 1; ///< Colours are in linear light. Without it they stay sRGB, and so are exact.
constexpr unsigned lit = flat << 2;
constexpr unsigned specular = flat << 3;
constexpr unsigned gloss = flat << 4;
constexpr unsigned glass = flat << 5;
constexpr unsigned cuts = flat << 6;          ///< Alpha may discard a pixel.
constexpr unsigned premultiplied = flat << 7; ///< The base colour map is an image node's picture.
constexpr unsigned clay = flat << 8;          ///< The base colour map gives only alpha.
constexpr unsigned ink = flat << 9;           ///< So do the vertices.
constexpr unsigned tangents = flat << 10;
constexpr unsigned lamps = flat << 11; ///< Some light is not a sun.
constexpr unsigned neutral = flat << 12;
constexpr unsigned filmic = flat << 13;
constexpr unsigned linearCanvas = flat << 14; ///< It draws with Blending::Linear.
constexpr unsigned overlay = flat << 15;      ///< It is the editor's ink, and not part of the scene.
} // namespace feature

[[nodiscard]] constexpr unsigned featureOf(MapSlot slot)
{
    return 1U << static_cast<int>(slot);
}

/// For a shader's source.
[[nodiscard]] QByteArray definesOf(unsigned features);

/// What the instances of a batch share of their material.
struct Paint {
    int number = 0; ///< Tells it from the others of its list, in an order that does not depend on addresses.
    unsigned features = 0;
    std::array<PlacedMap, mapSlotCount> maps;
    /// As the shaders read them: metal, roughness, normal scale and occlusion strength; emission and transmission;
    /// specular colour; and two rows of each map's transform.
    QVariantList numbers;
};

/// What the picture's shading mode makes of a look. Solid shading leaves flat art as it is.
[[nodiscard]] Look lookInMode(Look look, const Picture& picture, bool flatArt);
/// For lines and points, which have no side to light.
[[nodiscard]] Look withoutLight(Look look);

/// The share of the light from behind that it stops, its maps aside. Glass counts a fifth, for what it mirrors.
[[nodiscard]] double coverageOf(const Look& look);

/// The features that show a look on this part of a surface.
[[nodiscard]] unsigned featuresOf(const Look& look, const Surface& surface, int part, const Picture& picture);
/// Those of them that decide only which pixels are covered.
[[nodiscard]] unsigned coveringFeatures(unsigned features);
/// It has only the maps that `features` name.
[[nodiscard]] Paint paintOf(const Look& look, unsigned features);

[[nodiscard]] QVariant uniformOf(const Vec4& numbers);

} // namespace keyarc
