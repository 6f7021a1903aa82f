#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// A node for each object, with its groups as children, and the materials of its libraries. Throws Error.
[[nodiscard]] Loaded readObj(const QByteArray& bytes, const QString& folder);

} // namespace keyarc
