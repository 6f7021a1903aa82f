#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// Reads a binary or a text FBX of version 6100 or later, upright and in its own unit, with a clip for each take.
/// `folder` is where to look for its textures. Throws Error.
[[nodiscard]] Loaded readFbx(const QByteArray& bytes, const QString& folder);

/// The key of a material's passthrough that holds the FBX properties which Keyarc does not draw, such as the specular
/// colour. It is a JSON object with a list of numbers for each. The references are textures, at "/maps/" and the name
/// of their property.
constexpr auto keptFbxKey = "fbx";

} // namespace keyarc
