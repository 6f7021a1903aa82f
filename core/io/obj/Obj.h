#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// Reads a node for each object, with its groups as children, and the materials of its libraries. Throws Error.
[[nodiscard]] Loaded readObj(const QByteArray& bytes, const QString& folder);

/// Reads an export back for its report. The `unwritten` files, by name, stand in for those in the folder. Each usemtl
/// starts a part, so that parts and triangles come in the order in which they were written.
[[nodiscard]] Document readObjBack(const QByteArray& bytes, const QString& folder,
                                   const std::map<QString, QByteArray>& unwritten);

} // namespace keyarc
