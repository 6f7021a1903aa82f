#pragma once

#include "core/geometry/Mesh.h"

#include <QImage>

namespace keyarc {

/// An SVG is drawn 2048 pixels along its longer side. Throws Error, naming the image.
[[nodiscard]] QImage decodeImage(const Image& image);

/// A picture file, checked by decoding it. Throws Error.
[[nodiscard]] std::shared_ptr<const Image> loadImage(const QString& path);

[[nodiscard]] QByteArray encodePng(const QImage& picture);
/// Atomic. Throws Error.
void savePng(const QImage& picture, const QString& path);

[[nodiscard]] QStringList imageExtensions();

} // namespace keyarc
