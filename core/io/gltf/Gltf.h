#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// Reads glTF 2.0: every node, and one clip for each animation. Fields that Keyarc does not understand are kept for
/// export. Throws Error.
[[nodiscard]] Loaded readGltf(const QByteArray& bytes, const QString& folder);
[[nodiscard]] Loaded readGlb(const QByteArray& bytes, const QString& folder);

/// Whether it holds what a VRM needs, and so can be exported as one.
[[nodiscard]] bool cameFromVrm(const Document& document);

} // namespace keyarc
