#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// The nodes, meshes, skins and blend shapes of an FBX file, and a clip for each take. Throws Error.
[[nodiscard]] Loaded readFbx(const QByteArray& bytes, const QString& folder);

} // namespace keyarc
