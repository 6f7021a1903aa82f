#pragma once

#include "core/io/obj/Mtl.h"

namespace keyarc {

/// The materials of an OBJ's .mtl libraries.
class ObjMaterials {
public:
    ObjMaterials(NamedFiles& files, NameDecoder& decode)
        : m_files(files)
        , m_decode(decode)
    {
    }

    /// `names` is what follows "mtllib": one name, which may hold spaces, or several.
    void addLibraries(const QString& names);
    /// Plain grey if no library has the name. Maps are read only if `mapped`, which means that it is used with UVs.
    [[nodiscard]] Material materialFor(const QString& name, bool mapped);
    /// Warns of the statements that were not read, in all the materials made so far.
    void warnOfUnread();

private:
    void addLibrary(const QString& path);

    NamedFiles& m_files;
    NameDecoder& m_decode;
    QSet<QString> m_libraries;
    bool m_missesLibrary = false;
    std::map<QString, MtlEntry> m_entries;
    std::map<QString, QStringList> m_unread; ///< Names of materials, by a warning with a %1 for them.
};

} // namespace keyarc
