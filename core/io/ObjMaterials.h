#pragma once

#include "core/io/NamedFiles.h"
#include "core/scene/Material.h"

#include <map>
#include <tiny_obj_loader.h>

namespace keyarc {

/// The materials of an OBJ's .mtl libraries.
class ObjMaterials {
public:
    explicit ObjMaterials(NamedFiles& files)
        : m_files(files)
    {
    }

    /// What follows "mtllib": one name, which may hold spaces, or several.
    void addLibraries(const QString& names);
    /// A grey for a name that no library has. Only a `mapped` mesh takes a texture.
    [[nodiscard]] Material materialFor(const QString& name, bool mapped) const;

private:
    void addLibrary(const QString& path);

    NamedFiles& m_files;
    QSet<QString> m_libraries;
    std::map<QString, std::pair<tinyobj::material_t, QString>> m_materials; ///< Each with its library's folder.
};

} // namespace keyarc
