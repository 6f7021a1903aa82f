#include "core/geometry/Subdivision.h"
#include "tests/core/io/Assets.h"
#include "tests/support/Reopening.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

using namespace keyarc;
using namespace keyarc::test;

class AssetMeshesTest : public Assets {
    Q_OBJECT

    static GltfBuilder meshOf(const QByteArray& primitives)
    {
        return triangleWith(R"("nodes": [{"name": "N", "mesh": 0}], "meshes": [{"name": "M", "primitives": [)"
                            + primitives + "]}]");
    }

    static int addBuffer(GltfBuilder& model, const QByteArray& bytes)
    {
        return model.add(
            "buffers",
            QString(R"({"byteLength": %1, "uri": "data:;base64,%2"})").arg(bytes.size()).arg(bytes.toBase64()));
    }

private slots:
    void eachPrimitiveKeepsItsOwnAttributes()
    {
        GltfBuilder model = meshOf(R"({"attributes": {"POSITION": 0, "TEXCOORD_1": 1, "TANGENT": 2, "_WEAR": 3},
            "targets": [{"POSITION": 0, "TANGENT": 0}], "extras": {"lod": 1}},
            {"attributes": {"POSITION": 0, "_WEAR": 1, "TEXCOORD_0": 1}, "targets": [{"POSITION": 0}]})");
        const std::vector<float> tangents{1, 0, 0, 1, 0, 1, 0, -1, 1, 0, 0, 1};
        model.floats("VEC4", tangents);
        model.floats("SCALAR", {5, 6, 7});
        const Document document = opened(model);
        QCOMPARE(lostOnReopening(document), QString());
        const QJsonValue file = writtenFrom(document);
        const QJsonValue first = file["meshes"][0]["primitives"][0];
        const QJsonValue second = file["meshes"][0]["primitives"][1];
        QCOMPARE(file["meshes"][0]["name"].toString(), "M");
        QCOMPARE(first["attributes"].toObject().keys(), (QStringList{"POSITION", "TANGENT", "TEXCOORD_1", "_WEAR"}));
        QCOMPARE(second["attributes"].toObject().keys(), (QStringList{"POSITION", "TEXCOORD_0", "_WEAR"}));
        QCOMPARE(numbersIn(file, first["attributes"]["TANGENT"]), tangents);
        QCOMPARE(numbersIn(file, first["attributes"]["_WEAR"]), (std::vector<float>{5, 6, 7}));
        QCOMPARE(numbersIn(file, second["attributes"]["_WEAR"]), (std::vector<float>{0, 0, 1, 0, 0, 1}));
        QCOMPARE(numbersIn(file, first["targets"][0]["TANGENT"]), (std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0}));
        QCOMPARE(first["extras"]["lod"].toInt(), 1);
        QCOMPARE(m_report.lost, QStringList());
    }

    void primitivesThatShareVerticesStillDo()
    {
        const Document document =
            opened(meshOf(R"({"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}, "mode": 0})"));
        QCOMPARE(document.node(1).mesh->positions.cols(), 3);
        const QJsonValue primitives = writtenFrom(document)["meshes"][0]["primitives"];
        QCOMPARE(primitives[0]["attributes"], primitives[1]["attributes"]);
    }

    void aMapGetsTheUvSetThatItNeeds()
    {
        const QJsonValue file = writtenFrom(opened(triangleWith(R"("nodes": [{"mesh": 0}], "textures": [{"source": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"normalTexture": {"index": 0, "texCoord": 1}}])")));
        const QJsonValue attributes = file["meshes"][0]["primitives"][0]["attributes"];
        QCOMPARE(attributes.toObject().keys(), (QStringList{"POSITION", "TEXCOORD_0", "TEXCOORD_1"}));
        QCOMPARE(numbersIn(file, attributes["TEXCOORD_1"]), std::vector<float>(6));
    }

    void meshesThatShareNumbersStillDo()
    {
        const QJsonValue file = writtenFrom(opened(triangleWith(R"("nodes": [{"mesh": 0}, {"mesh": 1}], "meshes": [
            {"name": "A", "primitives": [{"attributes": {"POSITION": 0}}]},
            {"name": "B", "primitives": [{"attributes": {"POSITION": 0}}]}])")));
        QCOMPARE(file["meshes"][1]["name"].toString(), "B");
        QCOMPARE(file["meshes"][1]["primitives"], file["meshes"][0]["primitives"]);
    }

    void linesAndPointsAreBentAndExported_data()
    {
        QTest::addColumn<int>("mode");
        QTest::addColumn<std::vector<quint16>>("indices");
        QTest::newRow("points") << 0 << std::vector<quint16>{0, 1, 2};
        QTest::newRow("lines") << 1 << std::vector<quint16>{0, 1};
        QTest::newRow("a loop") << 2 << std::vector<quint16>{0, 1, 1, 2, 2, 0};
        QTest::newRow("a strip") << 3 << std::vector<quint16>{0, 1, 1, 2};
    }

    void linesAndPointsAreBentAndExported()
    {
        QFETCH(int, mode);
        QFETCH(std::vector<quint16>, indices);
        const Document model = opened(
            meshOf(R"({"attributes": {"POSITION": 0, "TEXCOORD_1": 1}, "mode": )" + QByteArray::number(mode) + '}'));
        Document document = sceneOf(R"("nodes": [{"id": "wire", "type": "cube", "lattices": ["cage"]}, {"id": "cage",
            "type": "lattice", "size": [4, 4, 4], "offsets": [[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0.5], [0, 0, 0.5],
            [0, 0, 0.5], [0, 0, 0.5], [0, 0, 0.5], [0, 0, 0.5]]}])");
        document.editNode(1).mesh = model.node(1).mesh;
        const QJsonValue file = writtenFrom(document);
        const QJsonValue primitive = file["meshes"][0]["primitives"][0];
        QCOMPARE(primitive["mode"].toInt(-1), std::min(mode, 1));
        QCOMPARE(numbersIn<quint16>(file, primitive["indices"]), indices);
        COMPARE_NEAR(numbersIn(file, primitive["attributes"]["POSITION"]).back(), 2, 1e-5);
        QCOMPARE(numbersIn(file, primitive["attributes"]["TEXCOORD_1"]), (std::vector<float>{0, 0, 1, 0, 0, 1}));
    }

    void attributesFollowSubdivisionAndMirroring()
    {
        GltfBuilder model = meshOf(R"({"attributes": {"POSITION": 0, "TEXCOORD_1": 1, "TANGENT": 2}})");
        model.floats("VEC4", {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
        Document document = opened(model);
        const Mesh fine = subdivided(*document.node(1).mesh, Mat3::Identity(), 0.4);
        QVERIFY(fine.positions.cols() > 6);
        COMPARE_NEAR(uvSetOf(fine, 1), fine.positions.topRows<2>(), 1e-6);
        document.editNode(1).values.setVector(Property::Size, {-2, 1, 1});
        const QJsonValue file = writtenFrom(document);
        QCOMPARE(numbersIn(file, file["meshes"][0]["primitives"][0]["attributes"]["TANGENT"]),
                 (std::vector<float>{-1, 0, 0, -1, -1, 0, 0, -1, -1, 0, 0, -1}));
    }

    void meshoptIsDecoded()
    {
        const std::vector<float> places{0, 0, 0, 3, 0, 0, 0, 5, -1};
        QByteArray bytes(qsizetype(meshopt_encodeVertexBufferBound(3, 12)), 0);
        bytes.resize(qsizetype(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(),
                                                          places.data(), 3, 12)));
        const auto packedAs = [](const QByteArray& data, int stride) {
            GltfBuilder model = meshOf(R"({"attributes": {"POSITION": 2}})");
            const int fallback = model.add("buffers", R"({"byteLength": 36})");
            const int view = model.add("bufferViews",
                                       QString(R"({"buffer": %1, "byteLength": 36, "extensions":
                {"EXT_meshopt_compression": {"buffer": %2, "byteLength": %3, "byteStride": %4, "count": 3, "mode": "ATTRIBUTES"}}})")
                                           .arg(fallback)
                                           .arg(addBuffer(model, data))
                                           .arg(data.size())
                                           .arg(stride));
            model.add("accessors",
                      QString(R"({"bufferView": %1, "componentType": 5126, "count": 3, "type": "VEC3"})").arg(view));
            return opened(model);
        };
        COMPARE_NEAR(packedAs(bytes, 12).node(1).mesh->positions, Points::Map(places.data(), 3, 3), 0);
        VERIFY_CONTAINS(errorOf([&] { return packedAs(bytes.chopped(1), 12); }), "damaged");
        VERIFY_CONTAINS(errorOf([&] { return packedAs(bytes, 6); }), "stride");
    }

    void dracoIsDecoded()
    {
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(1);
        const int places = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
        const std::array<float, 9> corners{0, 0, 0, 3, 0, 0, 0, 5, -1};
        const std::array<quint8, 3> orange{255, 51, 0};
        builder.SetAttributeValuesForFace(places, draco::FaceIndex(0), corners.data(), &corners[3], &corners[6]);
        builder.SetAttributeValuesForFace(colors, draco::FaceIndex(0), orange.data(), orange.data(), orange.data());
        draco::EncoderBuffer buffer;
        QVERIFY(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
        const auto packedAs = [](const QByteArray& data) {
            GltfBuilder model = meshOf(R"({"attributes": {"POSITION": 2, "COLOR_0": 3}, "extensions":
                {"KHR_draco_mesh_compression": {"bufferView": 2, "attributes": {"POSITION": 0, "COLOR_0": 1}}}})");
            model.add("bufferViews",
                      QString(R"({"buffer": %1, "byteLength": %2})").arg(addBuffer(model, data)).arg(data.size()));
            model.add("accessors", R"({"componentType": 5126, "count": 3, "type": "VEC3"})");
            model.add("accessors", R"({"componentType": 5121, "normalized": true, "count": 3, "type": "VEC3"})");
            return opened(model);
        };
        const QByteArray bytes(buffer.data(), qsizetype(buffer.size()));
        const Document document = packedAs(bytes);
        COMPARE_NEAR(vertexBounds(poseOf(document)).sizes(), Vec3(3, 5, 1), 0);
        COMPARE_NEAR(document.node(1).mesh->colors.col(1), Eigen::Vector4f(1, 0.2F, 0, 1), 1e-6);
        QVERIFY(writtenFrom(document)["extensionsUsed"].isUndefined());
        VERIFY_CONTAINS(errorOf([&] { return packedAs(bytes.left(20)); }), "Draco");
    }

    void aFileAsOtherProgramsWriteItOpens_data()
    {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        const auto row = [](const char* name, const char* from, const char* to) {
            QTest::newRow(name) << QByteArray(from) << QByteArray(to);
        };
        row("a plus in a file's name", "a+b", "a+b");
        row("an escaped plus", "a+b", "a%2Bb");
        row("0.0 for an integer", "\"POSITION\": 0", "\"POSITION\": 0.0");
        row("3.0 for a count", "\"count\": 3", "\"count\": 3.0");
        row("-1 for none", "\"mesh\": 0", "\"mesh\": 0, \"skin\": -1");
        row("a byte-order mark", "{\n    \"accessors", "\xEF\xBB\xBF{\n    \"accessors");
    }

    void aFileAsOtherProgramsWriteItOpens()
    {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        const QString path = m_folder.filePath("model.gltf");
        writeBytes(m_folder.filePath("a+b.bin"), writeWithBuffer(path, "a+b.bin") + "longer");
        QVERIFY(readBytes(path).contains(from));
        writeBytes(path, readBytes(path).replace(from, to));
        const Loaded loaded = loadFile(path);
        QCOMPARE(loaded.warnings, QStringList());
        COMPARE_NEAR(vertexBounds(poseOf(loaded.document)).max(), Vec3(1, 1, 0), 0);
    }

    void namesThatAreNotUtf8StayDistinct()
    {
        const Loaded loaded = readGltf(
            "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"\xE4\"}, {\"name\": \"\xF6\"}]}", {});
        QVERIFY(loaded.document.node(1).name != loaded.document.node(2).name);
        VERIFY_CONTAINS(loaded.warnings.join(' '), "not UTF-8");
    }
};

KEYARC_TEST(AssetMeshesTest)
#include "AssetMeshesTest.moc"
