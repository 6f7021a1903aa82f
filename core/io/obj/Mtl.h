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
    QString folder;                              ///< The folder of its .mtl file.
};

/// tinyobjloader is not used for this, since it cannot say which statements a material had.
[[nodiscard]] std::vector<MtlEntry> parseMtl(const QByteArray& bytes, const QString& folder);
/// The file names in all the entry's map statements, whether or not Keyarc reads them.
[[nodiscard]] QByteArrayList picturesNamedBy(const MtlEntry& entry);

/// The entry as a material, with no name. Its maps are read only if `mapped`, which means that it is used with UVs.
/// Warnings of what is left out are added to `unread`, with a %1 for the material's name.
[[nodiscard]] Material materialOf(const MtlEntry& entry, bool mapped, NamedFiles& files, NameDecoder& decode,
                                  QStringList& unread);

} // namespace keyarc
