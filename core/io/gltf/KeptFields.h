#pragma once

#include "core/scene/Passthrough.h"

#include <span>

namespace keyarc {

/// Names the extensions and `extras` that `own` holds and the others together do not: "extension VRMC_vrm". Indices
/// may differ. An extension that named something that has been deleted need only be there.
[[nodiscard]] QStringList keptFieldsMissing(const Passthrough& own, std::span<const Passthrough* const> others);

} // namespace keyarc
