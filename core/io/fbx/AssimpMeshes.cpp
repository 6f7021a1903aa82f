#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/fbx/AssimpParts.h"

#include <QFileInfo>
#include <ranges>

namespace keyarc::assimp {
namespace {

using Influence = std::pair<int, float>;

std::shared_ptr<const Image> imageOf(Import& import, const aiString& path)
{
    const QString name = import.textOf(path).replace('\\', '/').trimmed();
    const aiTexture* embedded = import.scene.GetEmbeddedTexture(path.C_Str());
    if (!embedded || embedded->mHeight != 0 || embedded->mWidth == 0) {
        return import.files.picture(name);
    }
    std::shared_ptr<const Image>& image = import.embedded[embedded];
    if (!image) {
        image = import.files.embedded(QFileInfo(name).fileName(),
                                      {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth});
    }
    return image;
}

Material materialOf(Import& import, const aiMesh& source)
{
    const aiMaterial& material = *import.scene.mMaterials[source.mMaterialIndex];
    aiColor3D color(0.6F, 0.6F, 0.6F);
    float opacity = 1;
    aiString path;
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    material.Get(AI_MATKEY_OPACITY, opacity);
    const bool textured =
        source.HasTextureCoords(0) && material.GetTexture(aiTextureType_DIFFUSE, 0, &path) == aiReturn_SUCCESS;
    return diffuseMaterial(import.textOf(material.GetName()), {color.r, color.g, color.b}, opacity,
                           textured ? imageOf(import, path) : nullptr);
}

auto pointsOf(const aiVector3D* points, const aiMesh& source)
{
    return Points::Map(&points->x, 3, source.mNumVertices);
}

void addVertices(Import& import, Mesh& mesh, const aiMesh& source, Eigen::Index first)
{
    const auto columns = [&](auto& array, float fill = 0) {
        if (array.size() == 0) {
            array.setConstant(array.rows(), mesh.positions.cols(), fill);
        }
        return array.middleCols(first, source.mNumVertices);
    };
    columns(mesh.positions) = pointsOf(source.mVertices, source);
    if (source.HasNormals()) {
        columns(mesh.normals) =
            pointsOf(source.mNormals, source).unaryExpr([](float n) { return std::isfinite(n) ? n : 0; });
    }
    if (source.HasTextureCoords(0)) {
        columns(mesh.uvs) = pointsOf(source.mTextureCoords[0], source).topRows<2>();
    }
    if (source.HasVertexColors(0)) {
        columns(mesh.colors, 1) = Eigen::Matrix4Xf::Map(&source.mColors[0]->r, 4, source.mNumVertices);
    }
    mesh.morphs.resize(std::max<std::size_t>(mesh.morphs.size(), source.mNumAnimMeshes));
    if (double(mesh.morphs.size()) * double(mesh.positions.size()) > limits::unpackedNumbers) {
        throw Error(
            QString("\"%1\" has more blend shapes than a mesh of its size may").arg(import.textOf(source.mName)));
    }
    for (unsigned index = 0; index < source.mNumAnimMeshes; ++index) {
        const aiAnimMesh& shape = *source.mAnimMeshes[index];
        mesh.morphs[index].name =
            shape.mName.length > 0 ? import.textOf(shape.mName) : QString("Target %1").arg(index + 1);
        auto offsets = columns(mesh.morphs[index].positions);
        if (shape.HasPositions() && shape.mNumVertices == source.mNumVertices) {
            offsets = pointsOf(shape.mVertices, source) - pointsOf(source.mVertices, source);
        }
    }
}

/// A vertex with no bone weights follows the mesh's own node.
void bind(Mesh& mesh, Node& node, Skin skin, std::vector<std::vector<Influence>> influences)
{
    const auto own = static_cast<int>(skin.joints.size());
    if (own >= 0xFFFF) {
        throw Error(QString("\"%1\" has more than 65,535 bones").arg(node.name));
    }
    if (std::ranges::any_of(influences, &std::vector<Influence>::empty)) {
        skin.joints.push_back(node.id);
        skin.inverseBinds.push_back(Affine::Identity());
    }
    const auto rows =
        std::max<Eigen::Index>(std::ssize(std::ranges::max(influences, {}, &std::vector<Influence>::size)), 1);
    mesh.joints.setZero(rows, mesh.positions.cols());
    mesh.weights.setZero(rows, mesh.positions.cols());
    for (Eigen::Index vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
        if (influences[vertex].empty()) {
            influences[vertex].emplace_back(own, 1);
        }
        for (int row = 0; const auto& [joint, weight] : influences[vertex]) {
            mesh.joints(row, vertex) = static_cast<std::uint16_t>(joint);
            mesh.weights(row++, vertex) = weight;
        }
        mesh.weights.col(vertex) /= mesh.weights.col(vertex).sum();
    }
    node.skin = std::make_shared<Skin>(std::move(skin));
}

} // namespace

void readMesh(Import& import, const aiNode& source, Node& node)
{
    const auto meshes = std::span(source.mMeshes, source.mNumMeshes)
        | std::views::transform([&](unsigned index) { return import.scene.mMeshes[index]; });
    Eigen::Index count = 0;
    std::ranges::for_each(meshes, [&](const aiMesh* part) { count += part->mNumVertices; });
    if (count > limits::verticesPerMesh) {
        throw Error(
            QString("\"%1\" has %2 vertices; the limit is %3").arg(node.name).arg(count).arg(limits::verticesPerMesh));
    }
    Mesh mesh{Points(3, count)};
    Skin skin;
    std::vector<std::vector<Influence>> influences;
    Eigen::Index first = 0;
    for (const aiMesh* part : meshes) {
        addVertices(import, mesh, *part, first);
        MaterialId& material = import.materials[{part->mMaterialIndex, part->HasTextureCoords(0)}];
        material = material == noMaterial ? appendMaterial(import.document, materialOf(import, *part)) : material;
        node.materials.push_back(material);
        MeshPart& run = mesh.parts.emplace_back();
        run.firstIndex = static_cast<int>(mesh.indices.size());
        for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
            for (const unsigned corner : std::span(face.mIndices, face.mNumIndices == 3 ? 3 : 0)) {
                mesh.indices.push_back(static_cast<std::uint32_t>(first + corner));
            }
        }
        run.indexCount = static_cast<int>(mesh.indices.size()) - run.firstIndex;
        if (run.indexCount != 3 * std::int64_t{part->mNumFaces} || run.indexCount == 0) {
            import.warnings << QString("the points and lines of \"%1\" are not drawn").arg(node.name);
        }
        for (const aiBone* bone : std::span(part->mBones, part->mNumBones)) {
            const NodeId joint = import.ids.value(import.textOf(bone->mName), noNode);
            const auto slot = static_cast<int>(std::ranges::find(skin.joints, joint) - skin.joints.begin());
            if (slot == std::ssize(skin.joints)) {
                skin.joints.push_back(joint);
                skin.inverseBinds.push_back(affineOf(bone->mOffsetMatrix));
            }
            influences.resize(count);
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mWeight > 0 && weight.mVertexId < part->mNumVertices) {
                    influences[first + weight.mVertexId].emplace_back(slot, weight.mWeight);
                }
            }
        }
        first += part->mNumVertices;
    }
    if (!influences.empty()) {
        bind(mesh, node, std::move(skin), std::move(influences));
    }
    validate(mesh);
    node.values.resize(Property::Weights, static_cast<int>(mesh.morphs.size()));
    node.mesh = std::make_shared<Mesh>(welded(mesh));
}

} // namespace keyarc::assimp
