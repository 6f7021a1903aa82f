#pragma once

#include "core/io/Files.h"

/// Readers of painted art in layers. Each makes a 2D scene, and throws Error.
namespace keyarc {

/// Photoshop's PSD and PSB.
[[nodiscard]] Loaded readPsd(const QByteArray& bytes);
[[nodiscard]] Loaded readOpenRaster(const QByteArray& bytes);
/// Each PNG is a layer, and each folder within it a group.
[[nodiscard]] Loaded readLayerFolder(const QString& path);

/// Whether the folder has PNGs, and some of the first few have clear parts, as layers do and a storyboard does not.
[[nodiscard]] bool holdsLayers(const QString& folder);

} // namespace keyarc
