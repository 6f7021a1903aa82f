#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// Makes a 2D scene of an SVG's shapes and groups. What cannot be a shape becomes a picture, and is named in the notes.
/// Pictures that it links to are read only from within `folder`. Throws Error.
[[nodiscard]] Loaded readSvg(const QByteArray& bytes, const QString& folder);

} // namespace keyarc
