#pragma once

#include <QString>

/// A glTF node can hold a mesh, a camera, a light and instances at once, and a Keyarc node one thing. The rest become
/// its children, which an export folds back into it for as long as nothing else about them has to be said.
namespace keyarc::gltf {

/// The keys in such a child's passthrough. An instance's has its custom attributes.
constexpr auto attachedMark = "attached";
constexpr auto instanceMark = "instance";

/// `what` is "camera", "light" or an instance's number.
[[nodiscard]] inline QString attachedName(const QString& parent, const QString& what)
{
    return parent + ' ' + what;
}

} // namespace keyarc::gltf
