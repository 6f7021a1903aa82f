#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// A node for each object, with its groups as children, and the materials of its libraries. Throws Error.
[[nodiscard]] Loaded readObj(const QByteArray& bytes, const QString& folder);

/// For an export's report. It sees the `unwritten` files, by name, in place of those in the folder. Each usemtl starts
/// a part, so that parts and triangles come in the order in which they were written.
[[nodiscard]] Document readObjBack(const QByteArray& bytes, const QString& folder,
                                   const std::map<QString, QByteArray>& unwritten);

} // namespace keyarc
