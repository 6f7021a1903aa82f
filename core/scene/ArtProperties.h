#pragma once

#include "core/scene/Property.h"

namespace keyarc {

/// The rows of the property table that belong to flat art.
[[nodiscard]] std::vector<PropertyInfo> artProperties();

} // namespace keyarc
