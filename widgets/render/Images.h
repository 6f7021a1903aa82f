#pragma once

#include "core/geometry/Mesh.h"

#include <QImage>

namespace keyarc {

struct PictureUse;

/// An SVG is drawn 2048 pixels along its longer side, without the pictures that it only links to. An `upright`
/// picture is turned as its EXIF data say, which a material's maps are not. Throws Error, naming the image.
[[nodiscard]] QImage decodeImage(const Image& image, bool upright = true);

/// The levels of an opacity map, as Format_Alpha8: its alpha if any pixel is not opaque, or else its grey.
[[nodiscard]] QImage opacityIn(const QImage& map);

/// A picture file, checked by decoding it. `warnings` takes the links of an SVG that lead nowhere. Throws Error.
[[nodiscard]] std::shared_ptr<const Image> loadImage(const QString& path, QStringList& warnings);

/// For ExportOptions::redraw. A JPEG that needs no change keeps its bytes. Throws Error.
[[nodiscard]] QByteArray redrawn(const PictureUse& use);

[[nodiscard]] QByteArray encodePng(const QImage& picture);
/// Atomic. Throws Error.
void savePng(const QImage& picture, const QString& path);

[[nodiscard]] QStringList imageExtensions();

/// Lets operations read pictures. Each program calls it once, as it starts.
void lendPictureCodec();

} // namespace keyarc
