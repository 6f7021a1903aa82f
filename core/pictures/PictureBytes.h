#pragma once

#include <QByteArray>
#include <QString>
#include <optional>

/// What the core can tell of a picture's file, without QtGui.
namespace keyarc {

/// "png" or "jpeg", which every program reads. Otherwise empty.
[[nodiscard]] QString portableExtensionOf(const QByteArray& bytes);

/// "KTX2", "AVIF" or "DDS", which Keyarc keeps but cannot decode. Otherwise empty. The start of the file is enough.
[[nodiscard]] QString unshownFormatOf(const QByteArray& bytes);

/// A TGA has no signature, so this only says that its header is a possible one.
[[nodiscard]] bool hasTargaHeader(const QByteArray& bytes);

struct Raster {
    int width = 0;
    int height = 0;
    QByteArray rgba;       ///< Four bytes a pixel, from the top left, not premultiplied.
    bool hasAlpha = false; ///< Some pixel is not opaque.
};

/// Decodes a PNG, a JPEG or a TGA with stb_image, since Qt refuses most TGAs and the core needs pixels for isCutOut()
/// and isNormalMap(). Empty for any other format, and for a picture that is damaged or larger than the limit.
[[nodiscard]] std::optional<Raster> rasterOf(const QByteArray& bytes);

/// Whether, as an opacity map, it is mostly clear or solid, as a leaf is, and not in between, as smoke is.
[[nodiscard]] bool isCutOut(const Raster& raster);

/// Whether the colours are unit vectors that point out of the surface. A height map is grey instead.
[[nodiscard]] bool isNormalMap(const Raster& raster);

} // namespace keyarc
