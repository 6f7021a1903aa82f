#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// Reads the nodes, meshes, skins and blend shapes of an FBX file with Assimp, and a clip for each take. Assimp crashes
/// on some damaged files, so a child process tries each one first. Throws Error.
[[nodiscard]] Loaded readFbx(const QByteArray& bytes, const QString& folder);

} // namespace keyarc
