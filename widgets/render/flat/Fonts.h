#pragma once

#include "core/pictures/ArtHost.h"

namespace keyarc {

/// For ArtHost. Pango shapes the text, and takes a letter that the font lacks from another.
[[nodiscard]] ShapedText shapeText(const QString& text, const QString& font);
[[nodiscard]] QStringList installedFonts();

} // namespace keyarc
