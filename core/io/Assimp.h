#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// The nodes, meshes, skins and blend shapes of an FBX file, and a clip for each take. These throw Error.
[[nodiscard]] Loaded readFbx(const QByteArray& bytes, const QString& folder);
/// A node for each object, with the materials of its library.
[[nodiscard]] Loaded readObj(const QByteArray& bytes, const QString& folder);

} // namespace keyarc
