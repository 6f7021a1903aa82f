#pragma once

#include "core/geometry/Mesh.h"

#include <QImage>

namespace keyarc {

struct PictureUse;

/// An SVG is rasterised at 2048 pixels on its longer side, without any externally linked pictures. `upright` applies
/// the EXIF orientation, which a material's maps ignore. Throws Error, naming the image.
[[nodiscard]] QImage decodeImage(const Image& image, bool upright = true);

/// The levels of an opacity map, as Format_Alpha8: its alpha if any pixel is not opaque, or else its grey.
[[nodiscard]] QImage opacityIn(const QImage& map);

/// Loads a picture file, and checks that it decodes. An SVG's broken links are added to `warnings`. Throws Error.
[[nodiscard]] std::shared_ptr<const Image> loadImage(const QString& path, QStringList& warnings);

/// For ExportOptions::redraw. A JPEG that needs no change keeps its bytes. Throws Error.
[[nodiscard]] QByteArray redrawn(const PictureUse& use);

[[nodiscard]] QByteArray encodePng(const QImage& picture);
/// Atomic. Throws Error.
void savePng(const QImage& picture, const QString& path);

} // namespace keyarc
