#pragma once

#include "core/geometry/Mesh.h"

#include <QImage>

namespace keyarc {

/// Draws an SVG `side` pixels along its longer side or, if that is 0, at its own size, as far as a picture's limit
/// allows. It reads no other file. Throws Error, naming the image.
[[nodiscard]] QImage drawSvg(const Image& image, int side);

} // namespace keyarc
