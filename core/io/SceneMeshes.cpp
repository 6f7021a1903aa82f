#include "core/base/Error.h"
#include "core/io/SceneParts.h"

namespace keyarc::json {
namespace {

const QStringList alphaModes{"opaque", "mask", "blend"};

template <class Array>
void writeArray(Json& object, const char* name, const Array& array)
{
    if (array.size() > 0) {
        object[name] = packed(std::span(array.data(), array.size()));
    }
}

template <class Array>
void readArray(const Field& object, const char* name, int rows, Array& array)
{
    using Scalar = typename Array::Scalar;
    if (const auto field = object.find(name)) {
        const std::vector<double> values = field->numbers(rows);
        const Eigen::Map<const Eigen::MatrixXd> table(values.data(), rows, std::ssize(values) / rows);
        if (std::is_integral_v<Scalar>
            && !(table.array() >= 0 && table.array() <= std::numeric_limits<Scalar>::max()).all()) {
            field->fail("holds an index that is out of range");
        }
        array = table.cast<Scalar>();
    }
}

Json writePart(Writing& writing, const MeshPart& part)
{
    Json object{{"first", part.firstIndex}, {"count", part.indexCount}, {"color", numbers({part.color.data(), 4})}};
    if (part.texture) {
        object["texture"] = writing.images.of(part.texture.get());
    }
    if (part.alphaMode != AlphaMode::Opaque) {
        object["alpha"] = alphaModes[static_cast<int>(part.alphaMode)].toStdString();
    }
    if (part.alphaMode == AlphaMode::Mask) {
        object["cutoff"] = part.alphaCutoff;
    }
    if (part.unlit) {
        object["unlit"] = true;
    }
    return object;
}

MeshPart readPart(const Reading& reading, const Field& field)
{
    MeshPart part{field.required("first").integer(0, INT_MAX), field.required("count").integer(0, INT_MAX)};
    if (const auto color = field.find("color")) {
        part.color = Vec4(color->exactly(4).data());
    }
    if (const auto texture = field.find("texture")) {
        part.texture = referenced(reading.images, *texture);
    }
    if (const auto alpha = field.find("alpha")) {
        part.alphaMode = static_cast<AlphaMode>(alpha->choice(alphaModes));
    }
    if (const auto cutoff = field.find("cutoff")) {
        part.alphaCutoff = cutoff->number();
    }
    part.unlit = field.isSet("unlit");
    return part;
}

} // namespace

Json writeMesh(Writing& writing, const Mesh& mesh)
{
    Json object = objectFor(10);
    writeArray(object, "positions", mesh.positions);
    writeArray(object, "normals", mesh.normals);
    writeArray(object, "uvs", mesh.uvs);
    writeArray(object, "colors", mesh.colors);
    writeArray(object, "indices", mesh.indices);
    if (mesh.joints.size() > 0) {
        object["influences"] = mesh.joints.rows();
    }
    writeArray(object, "joints", mesh.joints);
    writeArray(object, "weights", mesh.weights);
    for (const MeshPart& part : mesh.parts) {
        object["parts"].push_back(writePart(writing, part));
    }
    for (const MorphTarget& morph : mesh.morphs) {
        Json target{{"name", morph.name.toStdString()}};
        writeArray(target, "positions", morph.positions);
        writeArray(target, "normals", morph.normals);
        object["morphs"].push_back(std::move(target));
    }
    return object;
}

Mesh readMesh(const Reading& reading, const Field& field)
{
    Mesh mesh;
    readArray(field, "positions", 3, mesh.positions);
    readArray(field, "normals", 3, mesh.normals);
    readArray(field, "uvs", 2, mesh.uvs);
    readArray(field, "colors", 4, mesh.colors);
    Eigen::Matrix<std::uint32_t, 3, Eigen::Dynamic> triangles;
    readArray(field, "indices", 3, triangles);
    mesh.indices.assign(triangles.data(), triangles.data() + triangles.size());
    const auto influences = field.find("influences");
    const int rows = influences ? influences->integer(1, 256) : 4;
    readArray(field, "joints", rows, mesh.joints);
    readArray(field, "weights", rows, mesh.weights);
    field.each("parts", [&](const Field& part) { mesh.parts.push_back(readPart(reading, part)); });
    if (mesh.parts.empty() && !mesh.indices.empty()) {
        mesh.parts.push_back({.indexCount = static_cast<int>(mesh.indices.size())});
    }
    field.each("morphs", [&](const Field& target) {
        MorphTarget& morph = mesh.morphs.emplace_back(MorphTarget{target.required("name").text()});
        readArray(target, "positions", 3, morph.positions);
        readArray(target, "normals", 3, morph.normals);
    });
    try {
        validate(mesh);
    } catch (const Error& error) {
        field.fail(error.message());
    }
    return mesh;
}

} // namespace keyarc::json
