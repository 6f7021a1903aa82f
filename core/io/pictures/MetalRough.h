#pragma once

#include "core/geometry/Mesh.h"

/// Keyarc holds roughness in one picture's green and metalness in its blue, as glTF does. FBX has a grey map for each.
namespace keyarc {

/// A PNG of both maps, at the size of the larger. One that is null counts as white. Null if either cannot be decoded.
[[nodiscard]] std::shared_ptr<const Image> mergedMetalRough(const Image* roughness, const Image* metalness,
                                                            bool glossiness);

/// A grey PNG of one channel, from 0 for red, multiplied by `factor`. Empty if the picture cannot be decoded.
[[nodiscard]] QByteArray greyPngOf(const QByteArray& picture, int channel, double factor);

} // namespace keyarc
