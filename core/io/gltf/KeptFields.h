#pragma once

#include "core/scene/Passthrough.h"

#include <span>

namespace keyarc {

/// Names the extensions and `extras` that `own` holds and `others` together do not: "extension VRMC_vrm". Indices may
/// differ. An extension that referred to something since deleted need only be present.
[[nodiscard]] QStringList keptFieldsMissing(const Passthrough& own, std::span<const Passthrough* const> others);

} // namespace keyarc
