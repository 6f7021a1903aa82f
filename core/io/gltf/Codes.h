#pragma once

#include <array>

namespace keyarc::gltf {

/// OpenGL's numbers, in the order of Wrap and of Filter.
inline constexpr std::array wrapCodes{10497, 33071, 33648};
inline constexpr std::array filterCodes{0, 9728, 9729, 9984, 9985, 9986, 9987};
/// In the order of AlphaMode and of LightType.
inline constexpr std::array alphaModeNames{"OPAQUE", "MASK", "BLEND"};
inline constexpr std::array lightTypeNames{"directional", "point", "spot"};
/// Extensions that give a texture a picture in a format that plain glTF lacks. Those that Keyarc can draw come first.
inline constexpr std::array pictureExtensions{"EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif",
                                              "MSFT_texture_dds"};

} // namespace keyarc::gltf
