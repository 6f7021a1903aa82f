#include "core/base/Limits.h"
#include "core/eval/rig/RestView.h"
#include "core/io/fbx/Reading.h"

namespace keyarc::fbx {
namespace {

void transformVertices(Mesh& mesh, const Mat3& linear)
{
    const Eigen::Matrix3f forNormals = (cofactorsOf(linear) * (linear.determinant() < 0 ? -1 : 1)).cast<float>();
    const Points oldNormals = mesh.normals;
    const auto unitNormals = [&](const Points& normals) {
        Points turned = forNormals * normals;
        std::ranges::for_each(turned.colwise().begin(), turned.colwise().end(),
                              [](auto normal) { normal.stableNormalize(); });
        return turned;
    };
    mesh.positions = linear.cast<float>() * mesh.positions;
    mesh.normals = unitNormals(oldNormals);
    const auto transformShape = [&](auto& shape) {
        shape.positions = linear.cast<float>() * shape.positions;
        shape.normals = unitNormals(oldNormals + shape.normals) - mesh.normals;
    };
    for (MorphTarget& morph : mesh.morphs) {
        transformShape(morph);
        std::ranges::for_each(morph.inBetweens, transformShape);
    }
    for (auto& [name, values] : mesh.attributes) {
        for (Eigen::Index vertex = 0; name == "TANGENT" && vertex < values.cols(); ++vertex) {
            values.col(vertex).head<3>() = (linear.cast<float>() * values.col(vertex).head<3>()).normalized();
        }
    }
    for (std::size_t corner = 0; linear.determinant() < 0 && corner < mesh.indices.size(); corner += 3) {
        std::swap(mesh.indices[corner + 1], mesh.indices[corner + 2]);
    }
}

const MeshSource& meshOf(FbxReading& reading, const Object& geometry, const Mat3& linear)
{
    std::array<double, 9> numbers{};
    std::copy_n(linear.data(), numbers.size(), numbers.begin());
    MeshSource& source = reading.meshes[{&geometry, numbers}];
    if (!source.mesh) {
        std::vector<int> points;
        Mesh mesh = readPolygons(reading, geometry, source, points);
        readDeformers(reading, geometry, points, mesh, source);
        linear.isIdentity(0) ? void() : transformVertices(mesh, linear);
        source.mesh = std::make_shared<Mesh>(std::move(mesh));
    }
    return source;
}

std::optional<Affine> matrixOf(const Record& record)
{
    const auto numbers = record.numbers<double>(16);
    if (numbers.size() < 16 || Mat4(numbers.data()).isZero(0)) {
        return std::nullopt;
    }
    Affine matrix{Mat4(numbers.data())};
    matrix.makeAffine();
    return matrix;
}

/// A cluster's Transform takes the mesh's space to the joint's.
std::shared_ptr<const Skin> skinOf(FbxReading& reading, const MeshSource& source, const Placed& mesh)
{
    reading.spend(16 * std::ssize(source.clusters));
    Skin skin;
    for (const Object* cluster : source.clusters) {
        const Placed& joint = cluster ? reading.placed.at(cluster->sourceOf({}, "Model")) : mesh;
        const auto transform = cluster ? matrixOf((*cluster->record)["Transform"]) : Affine::Identity();
        skin.joints.push_back(joint.node);
        if (transform) {
            skin.inverseBinds.push_back(joint.space * *transform * mesh.space.inverse());
            continue;
        }
        const auto link = matrixOf((*cluster->record)["TransformLink"]);
        const Affine bound = link ? *link * joint.space.inverse() : restWorld(reading.document, joint.node);
        skin.inverseBinds.push_back(isInvertible(bound.linear())
                                        ? bound.inverse() * restWorld(reading.document, mesh.node)
                                        : Affine::Identity());
    }
    return std::make_shared<Skin>(std::move(skin));
}

/// Before version 7000, textures are on the model, and layer elements say which polygons have them, and for what.
std::vector<Textures> legacyTextures(const Object& model, const Object& geometry, const MeshSource& source)
{
    static const std::map<Text, Text> properties{{"LayerElementTexture", "DiffuseColor"},
                                                 {"LayerElementEmissive_Textures", "EmissiveColor"},
                                                 {"LayerElementAmbientTextures", "AmbientColor"},
                                                 {"LayerElementSpecularTextures", "SpecularColor"},
                                                 {"LayerElementSpecularFactorTextures", "SpecularFactor"},
                                                 {"LayerElementShininessTextures", "ShininessExponent"},
                                                 {"LayerElementTransparentTextures", "TransparentColor"},
                                                 {"LayerElementTransparencyFactorTextures", "TransparencyFactor"},
                                                 {"LayerElementReflectionTextures", "ReflectionColor"},
                                                 {"LayerElementNormalMapTextures", "NormalMap"},
                                                 {"LayerElementBumpTextures", "Bump"}};
    std::vector<const Object*> textures;
    for (const auto& [object, property] : model.sources) {
        property.empty() && object->kind.ends_with("Texture") ? textures.push_back(object) : void();
    }
    std::vector<Textures> byPart(source.firstFaces.size());
    for (const auto& [name, property] : textures.empty() ? std::map<Text, Text>() : properties) {
        const auto ids = (*geometry.record)[name]["TextureId"].numbers<int>(limits::verticesPerMesh);
        for (std::size_t part = 0; part < byPart.size() && !ids.empty(); ++part) {
            if (const int id = ids[std::min<std::size_t>(source.firstFaces[part], ids.size() - 1)];
                id >= 0 && id < std::ssize(textures)) {
                byPart[part].push_back({textures[id], property});
            }
        }
    }
    return byPart;
}

std::vector<MaterialId> materialsOf(FbxReading& reading, const Object& model, const Object& geometry,
                                    const MeshSource& source)
{
    reading.spend(100 * std::ssize(source.materials));
    const std::vector<const Object*> own = model.parts("Material");
    const std::vector<Textures> textures = legacyTextures(model, geometry, source);
    std::vector<MaterialId> materials;
    for (const int index : source.materials) {
        const Object* material = own.empty() ? nullptr : own[index >= 0 && index < std::ssize(own) ? index : 0];
        const Textures& onPart = textures[materials.size()];
        materials.push_back(material || !onPart.empty() ? readMaterial(reading, material, onPart, source.uvSets)
                                                        : noMaterial);
    }
    return std::ranges::count(materials, noMaterial) == std::ssize(materials) ? std::vector<MaterialId>() : materials;
}

/// A geometric transform becomes the node's size and pivot, so that instances share their mesh. One that rotates goes
/// into the vertices.
void readMesh(FbxReading& reading, const Object& model, const Placed& placed)
{
    const Object& geometry = *reading.file.attributeOf(model);
    const Vec3 scale = model.vector("GeometricScaling", 1);
    const Quat turn = fromEuler(model.vector("GeometricRotation"), EulerOrder::Xyz);
    const bool boxed = turn.vec().isZero(1e-9) && scale.cwiseAbs().minCoeff() > 1e-9;
    const Mat3 baked = boxed ? Mat3::Identity() : Mat3(turn * Mat3(scale.asDiagonal()));
    const MeshSource& source = meshOf(reading, geometry, baked);
    std::vector<MaterialId> materials = materialsOf(reading, model, geometry, source);
    const auto skin = source.clusters.empty() ? nullptr : skinOf(reading, source, placed);

    Node& node = reading.document.editNode(placed.node);
    node.mesh = source.mesh;
    node.skin = skin;
    node.materials = std::move(materials);
    node.values.setVector(Property::Size, boxed ? scale : Vec3::Ones());
    node.values.setVector(Property::Pivot, Vec3::Zero() - placed.space * model.vector("GeometricTranslation"));
    if (source.dualQuaternions) {
        node.values.setNumber(Property::Skinning, static_cast<int>(Skinning::DualQuaternion));
    }
    node.values.resize(Property::Weights, int(source.shapeWeights.size()));
    reading.spend(100 * std::ssize(source.shapeWeights));
    for (int index = 0; const auto& [input, full] : source.shapeWeights) {
        reading.bind({placed.node, Property::Weights, index++}, {input},
                     [full = full](auto in) { return in[0] / full; });
    }
}

} // namespace

void readMeshes(FbxReading& reading)
{
    for (const Object* model : reading.models) {
        if (const Placed& placed = reading.placed.at(model);
            reading.document.node(placed.node).type == NodeType::Mesh) {
            readMesh(reading, *model, placed);
        }
    }
}

} // namespace keyarc::fbx
