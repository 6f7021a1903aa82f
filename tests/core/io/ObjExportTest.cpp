#include "core/io/gltf/Gltf.h"
#include "tests/core/io/ObjFiles.h"

using namespace keyarc;
using namespace keyarc::test;

class ObjExportTest : public ObjFiles {
    Q_OBJECT

    [[nodiscard]] QByteArray textOf(const QString& name) const { return readBytes(m_folder.filePath(name)); }

    /// Two triangles that share the material "Bark", which has these members. Textures 0 and 1 are a leaf and normals.
    [[nodiscard]] Document gltfWith(const QString& members) const
    {
        GltfBuilder gltf;
        gltf.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
        gltf.floats("VEC2", {0, 0, 1, 0, 0, 1});
        gltf.add("samplers", R"({"magFilter": 9729, "minFilter": 9987})");
        for (const char* name : {"leaf.png", "normals.png"}) {
            const int image = gltf.add("images", QString(R"({"uri": "%1"})").arg(name));
            gltf.add("textures", QString(R"({"source": %1, "sampler": 0})").arg(image));
        }
        gltf.add("materials", R"({"name": "Bark", "doubleSided": true, )" + members + '}');
        const QString primitive = R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0})";
        gltf.add("meshes", QString(R"({"primitives": [%1, %1]})").arg(primitive));
        gltf.add("nodes", R"({"name": "Tree", "mesh": 0})");
        return readGltf(gltf.file(), m_folder.path()).document;
    }

private slots:
    void init() { startWithPictures(); }

    void anObjComesBackWhole_data()
    {
        QTest::addColumn<QByteArray>("statements");
        QTest::newRow("numbers") << QByteArray(
            "Kd 0.25 0.5 1\nd 0.5\nNs 250\nPm 0.75\nKe 4 2 0\nKs 0.1 0.2 0.3\nNi 1.45");
        QTest::newRow("its own alpha") << QByteArray(
            "map_Kd -s 2 3 1 -o 0.5 0.25 0 -clamp on FILE\nmap_d -s 2 3 1 -o 0.5 0.25 0 -clamp on FILE");
        QTest::newRow("an opacity map") << QByteArray("map_d -s 2 1 1 FILE");
        QTest::newRow("emission") << QByteArray("Ke 0.5 0.5 0\nmap_Ke FILE");
        QTest::newRow("finish") << QByteArray("map_Pr -imfchan g FILE\nmap_Pm -imfchan b FILE");
    }

    void anObjComesBackWhole()
    {
        QFETCH(QByteArray, statements);
        exported(paintedCard(QByteArray(statements).replace("FILE", "leaf.png")).document, "out.obj");
        QCOMPARE(m_report.lost, QStringList());
        const QByteArrayList lines = textOf("out.mtl").split('\n');
        for (const QByteArray& line :
             QByteArray("newmtl Paint\n" + statements).replace("FILE", "out-texture-1.png").split('\n')) {
            QVERIFY2(lines.contains(line), line + " is not in\n" + lines.join('\n'));
        }
    }

    void theReportSeesTheFilesThatAreAboutToBeWritten()
    {
        exported(paintedCard("Kd 1 0 0\nmap_Kd mask.png").document, "out.obj");
        const Document copy = exported(paintedCard("Kd 0 1 0\nmap_Kd leaf.png").document, "out.obj");
        QCOMPARE(m_report.lost, QStringList());
        QCOMPARE(lookIn(copy).map(MapSlot::BaseColor).image->bytes, pictureNamed("leaf.png"));
    }

    void aGltfLosesOnlyWhatAnObjCannotHold_data()
    {
        QTest::addColumn<QString>("members");
        QTest::addColumn<QStringList>("lost");
        QTest::newRow("a tinted leaf") << R"("alphaMode": "MASK", "normalTexture": {"index": 1, "scale": 2},
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "roughnessFactor": 0.3, "baseColorTexture":
            {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.1, 0.2], "scale": [2, -3]}}}})"
                                       << QStringList();
        QTest::newRow("unseen") << R"("alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]})"
                                << QStringList();
        QTest::newRow("a mask of a solid picture")
            << R"("alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}})" << QStringList();
        QTest::newRow("a strong glow")
            << R"("emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}})"
            << QStringList();
        QTest::newRow("occlusion") << R"("occlusionTexture": {"index": 0})"
                                   << QStringList{"The occlusion map of “Bark”"};
        QTest::newRow("a turned map")
            << R"("normalTexture": {"index": 1, "extensions": {"KHR_texture_transform": {"rotation": 1}}})"
            << QStringList{"The texture transform of “Bark”"};
    }

    void aGltfLosesOnlyWhatAnObjCannotHold()
    {
        QFETCH(QString, members);
        QFETCH(QStringList, lost);
        QCOMPARE(materialNamesOf(exported(gltfWith(members), "out.obj")), {"Bark"});
        QCOMPARE(m_report.lost, lost);
    }

    void aGltfNamesTheNumbersThatOnlyAnMtlHolds()
    {
        exported(paintedCard("Ks 1 0 0").document, "out.glb");
        QCOMPARE(m_report.lost, {"The Ks, Ka and other .mtl numbers of “Paint”"});
    }

    void aMergedOpacityMapThatLayElsewhereIsNamed()
    {
        const ExportOptions options{.redraw = [](const PictureUse&) { return pictureNamed("leaf.png"); }};
        const Document copy = exported(paintedCard("map_Kd smoke.png\nmap_d mask.png").document, "out.glb", options);
        QCOMPARE(lookIn(copy).alphaMode, AlphaMode::Mask);
        QCOMPARE(m_report.lost, QStringList());
        exported(paintedCard("map_Kd smoke.png\nmap_d -s 2 2 mask.png").document, "out.glb", options);
        QCOMPARE(m_report.lost, {"The texture transform of “Paint”"});
    }

    void aTintedCopyOfAMaterialGetsANameOfItsOwn()
    {
        put("model.mtl", "newmtl dark oak\nKd 1 1 1\nnewmtl dark oak 2\n");
        Document source = openedObj("mtllib model.mtl\n" + cardCorners + "usemtl dark oak\no A\n" + cardFace + "o B\n"
                                    + cardFace + "o C\nusemtl dark oak 2\n" + cardFace)
                              .document;
        source.editNode(2).values.setVector(Property::Color, {1, 0, 0});
        QCOMPARE(materialNamesOf(exported(source, "out.obj")), (QStringList{"dark oak", "dark oak 3", "dark oak 2"}));
        QCOMPARE(m_report.lost, QStringList());
    }

    void linesPointsAndVertexColoursAreWritten()
    {
        exported(openedObj("v 0 0 0 1 0.5 0\nv 1 0 0 0 0 1\nv 0 1 0 1 1 1\nl 1 2 3\np 2\n").document, "out.obj");
        QCOMPARE(m_report.lost, QStringList());
        VERIFY_CONTAINS(textOf("out.obj"), "v 0 0 0 1 0.5 0\nv 1 0 0 0 0 1\n");
        VERIFY_CONTAINS(textOf("out.obj"), "l 1 2\nl 2 3\nusemtl Object\np 2\n");
    }

    void theAlphaOfVerticesIsNamed()
    {
        Document source = openedObj("v 0 0 0 1 0 0\np 1\n").document;
        Mesh mesh = *source.node(1).mesh;
        mesh.colors(3, 0) = 0.5;
        source.editNode(1).mesh = std::make_shared<Mesh>(mesh);
        exported(source, "out.obj");
        QCOMPARE(m_report.lost, {"The vertex alpha of “Object”"});
    }

    void aPictureThatCannotBeShownGoesAsItCame()
    {
        const QByteArray dds = QByteArray("DDS \x7C").leftJustified(128, '\0');
        put("bark.dds", dds);
        exported(paintedCard("map_Kd bark.dds").document, "out.obj");
        QCOMPARE(m_report.lost, QStringList());
        QCOMPARE(textOf("out-texture-1.dds"), dds);
    }
};

KEYARC_TEST(ObjExportTest)
#include "ObjExportTest.moc"
