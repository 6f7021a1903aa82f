#pragma once

#include "core/io/NamedFiles.h"
#include "core/io/PlainText.h"
#include "core/scene/Material.h"

#include <map>

namespace keyarc {

/// The key of a material's passthrough that holds the numbers of an .mtl which Keyarc does not draw, such as Ks. It is
/// a JSON object with the text of each statement.
constexpr auto keptMtlKey = "mtl";

/// The Ns of a mirror. Roughness is 1 − √(Ns / this), as Blender has it.
constexpr double highestMtlExponent = 1000;

/// One material of an .mtl.
struct MtlEntry {
    QByteArray name;
    std::map<QByteArray, QByteArray> statements; ///< What follows each keyword, which is in lower case.
    QString folder;                              ///< Of its library.
};

[[nodiscard]] std::vector<MtlEntry> parseMtl(const QByteArray& bytes, const QString& folder);
/// Whether or not Keyarc reads them.
[[nodiscard]] QByteArrayList picturesNamedBy(const MtlEntry& entry);

/// Without its name. It takes its maps only if it is `mapped`, on a mesh with UVs. `unread` is told of what is left
/// out, in warnings that have a %1 for the material.
[[nodiscard]] Material materialOf(const MtlEntry& entry, bool mapped, NamedFiles& files, NameDecoder& decode,
                                  QStringList& unread);

} // namespace keyarc
