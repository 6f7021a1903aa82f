#pragma once

#include <QString>
#include <nlohmann/json.hpp>
#include <optional>

/// Working on the small objects of a glTF as JSON, so that what is not understood is simply what is left.
namespace keyarc::gltf {

using Json = nlohmann::json;
using Pointer = Json::json_pointer;

constexpr auto lightsExtension = "KHR_lights_punctual";
constexpr auto variantsExtension = "KHR_materials_variants";
constexpr auto instancingExtension = "EXT_mesh_gpu_instancing";
constexpr auto visibilityExtension = "KHR_node_visibility";
constexpr auto pointerExtension = "KHR_animation_pointer";
constexpr auto unlitExtension = "KHR_materials_unlit";
constexpr auto glossExtension = "KHR_materials_pbrSpecularGlossiness";

/// In a mesh, a texture or a picture that is kept, its index in its file. An export writes them in that order, so that
/// an index that was not recognised as one stays true for as long as nothing is deleted.
constexpr auto rankField = "keyarc:index";

/// "/extensions/NAME".
[[nodiscard]] std::string extensionPath(const std::string& name);

/// An empty text gives an empty object.
[[nodiscard]] Json parsed(std::string_view text);
/// Null if nothing is at the JSON pointer.
[[nodiscard]] const Json& peek(const Json& object, const std::string& path);
/// The same, and removes it from its object.
Json take(Json& object, const std::string& path);
/// Removes the empty objects within it. An empty extension stays, since it says something, and so do all `extras`.
void prune(Json& object);

/// Empty unless it is a string.
[[nodiscard]] QString textOf(const Json& value);
/// Whether it is a number that counts from 0, even if it is written as 1.0.
[[nodiscard]] bool isIndex(const Json& value);
/// A whole number is written without a fraction.
[[nodiscard]] Json numberOf(double value);

} // namespace keyarc::gltf
