#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// Reads joints with their OFFSET in the rest matrix, and a linear key for each row. Throws Error, naming the line.
[[nodiscard]] Loaded readBvh(const QByteArray& bytes);

} // namespace keyarc
