#pragma once

#include "core/geometry/Mesh.h"
#include "core/pictures/PictureBytes.h"
#include "core/scene/Art.h"

namespace keyarc {

struct ShapedText {
    Lettering lettering;
    QString substitute; ///< The family that was used, if the one that was asked for is not installed.
};

/// The core has no fonts and draws nothing, so each program lends it these when it starts. They throw Error, and may be
/// called on any thread. Until they are lent, each refuses.
struct ArtHost {
    /// Any picture that can be shown, turned upright.
    Raster (*decode)(const Image& picture) = nullptr;
    /// `side` is that of the longer side, in pixels.
    Raster (*drawSvg)(const Image& svg, int side) = nullptr;
    ShapedText (*shape)(const QString& text, const QString& font) = nullptr;
    /// Each family, with each of its styles, as Lettering::font names them.
    QStringList (*fonts)() = nullptr;
};

[[nodiscard]] ArtHost& artHost();

} // namespace keyarc
