#pragma once

#include "core/io/Imported.h"
#include "core/io/NamedFiles.h"
#include "core/io/PlainText.h"
#include "core/scene/Document.h"

#include <QHash>
#include <assimp/scene.h>

/// What the parts of the FBX reader share.
namespace keyarc::assimp {

struct Import {
    const aiScene& scene;
    QString folder;
    Document document;
    QStringList warnings;
    QHash<QString, NodeId> ids; ///< By Assimp's names.
    NamedFiles files{folder, warnings};
    QHash<const aiTexture*, std::shared_ptr<const Image>> embedded;
    std::map<std::pair<unsigned, bool>, MaterialId> materials; ///< By Assimp's index, and whether the mesh has UVs.
    NameDecoder decode;

    QString textOf(const aiString& text) { return decode(text.C_Str()); }
};

inline Affine affineOf(const aiMatrix4x4& matrix)
{
    Affine transform(Eigen::Matrix4f::Map(&matrix.a1).transpose().cast<double>());
    transform.makeAffine();
    return transform;
}

/// Joins the node's meshes into one, with its skin.
void readMesh(Import& import, const aiNode& source, Node& node);
void readTakes(Import& import);

} // namespace keyarc::assimp
