#pragma once

#include <QString>
#include <nlohmann/json.hpp>
#include <optional>

/// Helpers for the small objects of a glTF, as JSON. The reader removes each field that it understands, so the rest can
/// be kept for export without a list of extensions to maintain.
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

/// The field that records a kept mesh's, texture's or picture's index in its source file. An export writes them in that
/// order, so that an index that was not recognised as one stays valid for as long as nothing is deleted.
constexpr auto rankField = "keyarc:index";

/// "/extensions/NAME".
[[nodiscard]] std::string extensionPath(const std::string& name);

/// An empty text gives an empty object.
[[nodiscard]] Json parsed(std::string_view text);
/// Null if nothing is at the JSON pointer.
[[nodiscard]] const Json& peek(const Json& object, std::string_view path);
/// Like peek(), but also removes the value from its object.
Json take(Json& object, const std::string& path);
/// Removes nested empty objects. An empty extension stays, since its presence has meaning, and so do all `extras`.
void prune(Json& object);

/// Empty unless it is a string.
[[nodiscard]] QString textOf(const Json& value);
/// Whether the value is a non-negative integer, even if it is written as 1.0.
[[nodiscard]] bool isIndex(const Json& value);
/// A whole number is written without a fraction.
[[nodiscard]] Json numberOf(double value);

} // namespace keyarc::gltf
