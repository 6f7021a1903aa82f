#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Joints with their OFFSET in the rest matrix, and a linear key for each row. Throws Error, naming the line.
[[nodiscard]] Document readBvh(const QByteArray& bytes);

} // namespace keyarc
