#pragma once

#include "core/io/Files.h"
#include "tests/support/Samples.h"

#include <QJsonArray>
#include <QJsonDocument>

/// Small model files that refer to external files.
namespace keyarc::test {

/// One green pixel.
inline QByteArray greenPng()
{
    return QByteArray::fromBase64(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNg+M8AAAICAQB7CYF4AAAAAElFTkSuQmCC");
}

inline QByteArray svgShowing(const QString& reference)
{
    return "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' viewBox='0 0 2 2'>"
           "<image width='2' height='2' xlink:href='"
        + reference.toUtf8() + "'/></svg>";
}

/// Writes a triangle whose texture is `name`, as the .gltf, .obj or .fbx at `path`.
inline void writeTextured(const QString& path, const QString& name)
{
    if (path.endsWith(".obj")) {
        writeBytes(path, "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl Paint\nf 1/1 2/1 3/1\n");
        writeBytes(path.section('/', 0, -2) + "/paint.mtl", "newmtl Paint\nmap_Kd " + name.toUtf8());
    } else if (path.endsWith(".fbx")) {
        writeBytes(path,
                   QString(R"(FBXHeaderExtension: {
FBXVersion: 7400
}
Objects: {
Geometry: 1, "Geometry::Card", "Mesh" {
Vertices: *9 {
a: 0,0,0,1,0,0,0,1,0
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
LayerElementUV: 0 {
MappingInformationType: "ByPolygonVertex"
ReferenceInformationType: "Direct"
UV: *6 {
a: 0,0,1,0,0,1
}
}
LayerElementMaterial: 0 {
MappingInformationType: "AllSame"
ReferenceInformationType: "IndexToDirect"
Materials: *1 {
a: 0
}
}
Layer: 0 {
LayerElement: {
Type: "LayerElementUV"
TypedIndex: 0
}
LayerElement: {
Type: "LayerElementMaterial"
TypedIndex: 0
}
}
}
Model: 2, "Model::Card", "Mesh" {
}
Material: 3, "Material::Paint", "" {
}
Texture: 4, "Texture::Paint", "" {
RelativeFilename: "%1"
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
C: "OP",4,3,"DiffuseColor"
}
)")
                       .arg(name)
                       .toUtf8());
    } else {
        GltfBuilder model;
        model.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
        model.floats("VEC2", {0, 0, 1, 0, 0, 1});
        model.add("meshes", R"({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]})");
        model.add("materials", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
        model.add("textures", R"({"source": 0})");
        model.add("images", QString(R"({"uri": "%1"})").arg(QString(name).replace(' ', "%20")));
        model.add("nodes", R"({"mesh": 0})");
        writeBytes(path, model.file());
    }
}

/// Writes a glTF triangle at `path`, whose vertices are in the file `name`. Returns the bytes for that file.
inline QByteArray writeWithBuffer(const QString& path, const QString& name)
{
    GltfBuilder model;
    const std::vector<float> places{0, 0, 0, 1, 0, 0, 0, 1, 0};
    model.floats("VEC3", places);
    model.add("meshes", R"({"primitives": [{"attributes": {"POSITION": 0}}]})");
    model.add("nodes", R"({"mesh": 0})");
    QJsonObject root = QJsonDocument::fromJson(model.file()).object();
    root["buffers"] = QJsonArray{QJsonObject{{"byteLength", 36}, {"uri", name}}};
    writeBytes(path, QJsonDocument(root).toJson());
    return {reinterpret_cast<const char*>(places.data()), 36};
}

/// Whether the file has these bytes in it, as they are or in base64.
inline bool fileHolds(const QString& path, const QByteArray& bytes)
{
    const QByteArray file = readBytes(path);
    // Base64 encodes the same bytes in three ways, depending on their offset modulo 3.
    const auto isEncoded = [&](int skipped) { return file.contains(bytes.sliced(skipped).toBase64().chopped(4)); };
    return file.contains(bytes) || isEncoded(0) || isEncoded(1) || isEncoded(2);
}

} // namespace keyarc::test
