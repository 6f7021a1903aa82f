#pragma once

#include "core/io/gltf/Fields.h"
#include "core/scene/Material.h"

/// Tables that bind each number of a glTF material, camera or light to a property. The same tables serve reading,
/// writing and KHR_animation_pointer channels.
namespace keyarc::gltf {

struct FieldBinding {
    std::string path;             ///< A JSON pointer from the object to a number, a flag or a list of numbers.
    std::vector<Address> numbers; ///< The address of each of the field's numbers.
    std::vector<double> defaults; ///< One for each number, in glTF's units; none if the field is required.
    bool isList = false;
};

[[nodiscard]] std::vector<FieldBinding> bindingsOf(const Material& material);
[[nodiscard]] std::vector<FieldBinding> cameraBindings(NodeId node, const PropertyValues& values);
[[nodiscard]] std::vector<FieldBinding> lightBindings(NodeId node, const PropertyValues& values);
[[nodiscard]] FieldBinding visibilityBinding(NodeId node);

/// These convert between glTF's units and Keyarc's. `owner` holds the property.
[[nodiscard]] double fromGltf(Property property, double number, const PropertyValues& owner);
[[nodiscard]] double toGltf(Property property, double number, const PropertyValues& owner);
/// Whether fromGltf() and toGltf() only scale and offset the property.
[[nodiscard]] bool convertsLinearly(Property property);

/// In glTF's units: the field's numbers, or its defaults if it is missing or of another shape.
[[nodiscard]] std::vector<double> numbersIn(const Json& object, const FieldBinding& binding);
/// Sets the properties, and removes each field that they now hold exactly.
void takeBindings(Json& object, std::span<const FieldBinding> bindings, PropertyValues& values);

/// The JSON pointer to the slot's textureInfo within a material; empty if glTF has no place for it.
[[nodiscard]] std::string pathOf(MapSlot slot, ShadingModel shading);
/// The name that Material::parameters gives to the number at this pointer; empty if it is not such a number.
[[nodiscard]] QString parameterAt(const Material& material, const std::string& path);

} // namespace keyarc::gltf
