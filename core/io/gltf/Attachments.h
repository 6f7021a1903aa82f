#pragma once

#include <QString>

/// A glTF node can hold a mesh, a camera, a light and instances at once, but a Keyarc node only one thing. The rest
/// become its children, which an export folds back into it unless they have been edited so as to need a node of their
/// own.
namespace keyarc::gltf {

/// The passthrough keys that mark such a child. An instance's fragment holds its custom attributes.
constexpr auto attachedMark = "attached";
constexpr auto instanceMark = "instance";

/// `what` is "camera", "light" or an instance's number.
[[nodiscard]] inline QString attachedName(const QString& parent, const QString& what)
{
    return parent + ' ' + what;
}

} // namespace keyarc::gltf
