#include "core/base/Error.h"
#include "core/io/scene/SceneParts.h"

namespace keyarc::json {
namespace {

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

std::vector<std::uint32_t> readIndices(const Field& object, const char* name, int corners)
{
    Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic> table;
    readArray(object, name, corners, table);
    return {table.data(), table.data() + table.size()};
}

Json writePart(const MeshPart& part)
{
    Json object{{"first", part.firstIndex}, {"count", part.indexCount}};
    writeArray(object, "lines", part.lines);
    writeArray(object, "points", part.points);
    if (!part.lacks.isEmpty()) {
        object["lacks"] = writeTexts(part.lacks);
    }
    part.stroke ? void(object["stroke"] = true) : void();
    return object;
}

void writeAttributes(Json& object, const std::vector<VertexAttribute>& attributes)
{
    for (const auto& [name, values] : attributes) {
        Json attribute{{"name", name.toStdString()}, {"width", values.rows()}};
        writeArray(attribute, "values", values);
        object["attributes"].push_back(std::move(attribute));
    }
}

std::vector<VertexAttribute> readAttributes(const Field& object)
{
    std::vector<VertexAttribute> attributes;
    object.each("attributes", [&](const Field& field) {
        const int width = field.required("width").integer(1, 16);
        attributes.push_back({field.required("name").text(), Eigen::MatrixXf(width, 0)});
        readArray(field, "values", width, attributes.back().values);
    });
    return attributes;
}

} // namespace

Json writeMesh(const Mesh& mesh)
{
    Json object = objectFor(12);
    if (!mesh.name.isEmpty()) {
        object["name"] = mesh.name.toStdString();
    }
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
    writeAttributes(object, mesh.attributes);
    for (const MeshPart& part : mesh.parts) {
        object["parts"].push_back(writePart(part));
    }
    for (const MorphTarget& morph : mesh.morphs) {
        Json target{{"name", morph.name.toStdString()}};
        writeArray(target, "positions", morph.positions);
        writeArray(target, "normals", morph.normals);
        writeAttributes(target, morph.attributes);
        for (const InBetween& between : morph.inBetweens) {
            Json shape{{"weight", number(between.weight)}};
            writeArray(shape, "positions", between.positions);
            writeArray(shape, "normals", between.normals);
            target["inBetweens"].push_back(std::move(shape));
        }
        object["morphs"].push_back(std::move(target));
    }
    return object;
}

Mesh readMesh(const Field& field, const std::function<void(const Field&)>& readPart)
{
    const auto name = field.find("name");
    Mesh mesh{.attributes = readAttributes(field), .name = name ? name->text() : QString()};
    readArray(field, "positions", 3, mesh.positions);
    readArray(field, "normals", 3, mesh.normals);
    readArray(field, "uvs", 2, mesh.uvs);
    readArray(field, "colors", 4, mesh.colors);
    mesh.indices = readIndices(field, "indices", 3);
    const auto influences = field.find("influences");
    const int rows = influences ? influences->integer(1, 256) : 4;
    readArray(field, "joints", rows, mesh.joints);
    readArray(field, "weights", rows, mesh.weights);
    field.each("parts", [&](const Field& part) {
        mesh.parts.push_back({part.required("first").integer(0, INT_MAX), part.required("count").integer(0, INT_MAX),
                              readIndices(part, "lines", 2), readIndices(part, "points", 1), readTexts(part, "lacks")});
        const auto stroke = part.find("stroke");
        mesh.parts.back().stroke = stroke && stroke->flag();
        readPart(part);
    });
    if (mesh.parts.empty() && !mesh.indices.empty()) {
        mesh.parts.push_back({.indexCount = static_cast<int>(mesh.indices.size())});
    }
    field.each("morphs", [&](const Field& target) {
        MorphTarget& morph = mesh.morphs.emplace_back(MorphTarget{target.required("name").text()});
        readArray(target, "positions", 3, morph.positions);
        readArray(target, "normals", 3, morph.normals);
        morph.attributes = readAttributes(target);
        target.each("inBetweens", [&](const Field& shape) {
            InBetween& between = morph.inBetweens.emplace_back(InBetween{shape.required("weight").number()});
            readArray(shape, "positions", 3, between.positions);
            readArray(shape, "normals", 3, between.normals);
        });
    });
    try {
        validate(mesh);
    } catch (const Error& error) {
        field.fail(error.message());
    }
    return mesh;
}

} // namespace keyarc::json
