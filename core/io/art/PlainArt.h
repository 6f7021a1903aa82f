#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// The document as a format of meshes can hold it: slots become keys of visibility, and mattes are hidden. What that
/// cannot show is added to `lost`.
[[nodiscard]] Document withPlainArt(Document document, QStringList& lost);

} // namespace keyarc
