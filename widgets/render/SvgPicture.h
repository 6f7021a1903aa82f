#pragma once

#include "core/geometry/Mesh.h"

#include <QImage>

namespace keyarc {

/// Draws an SVG `side` pixels along its longer side. It reads no other file. Throws Error, naming the image.
[[nodiscard]] QImage drawSvg(const Image& image, int side);

} // namespace keyarc
