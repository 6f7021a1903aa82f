#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Lines that say what the document holds: its nodes, meshes, size and clips.
[[nodiscard]] QString summaryOf(const Document& document);

} // namespace keyarc
