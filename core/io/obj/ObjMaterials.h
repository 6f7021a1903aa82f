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

    /// What follows "mtllib": one name, which may hold spaces, or several.
    void addLibraries(const QString& names);
    /// A grey for a name that no library has. It takes its maps only if it is `mapped`, on a mesh with UVs.
    [[nodiscard]] Material materialFor(const QString& name, bool mapped);
    /// Warns of what the materials so far held, and was not read.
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
