#include "tests/core/io/ObjFiles.h"

using namespace keyarc;
using namespace keyarc::test;

class ObjMaterialsTest : public ObjFiles {
    Q_OBJECT

private slots:
    void init() { startWithPictures(); }

    void librariesAreFoundHoweverTheyAreNamed_data()
    {
        QTest::addColumn<QByteArray>("statements");
        QTest::newRow("one on each line") << QByteArray("mtllib Art/oak wood.mtl\nmtllib ash.mtl");
        QTest::newRow("two on one line") << QByteArray("mtllib Art/oak wood.mtl ash.mtl");
        QTest::newRow("trailing spaces") << QByteArray("mtllib Art/oak wood.mtl \t\r\nmtllib ash.mtl ");
        QTest::newRow("another letter case") << QByteArray("mtllib .\\ART\\Oak Wood.MTL ASH.mtl");
        QTest::newRow("in quotes") << QByteArray("mtllib \"Art/oak wood.mtl\" \"ash.mtl\"");
        QTest::newRow("from another machine") << QByteArray("mtllib C:\\work\\art\\oak wood.mtl\nmtllib /work/ash.mtl");
    }

    void librariesAreFoundHoweverTheyAreNamed()
    {
        QFETCH(QByteArray, statements);
        put("Art/oak wood.mtl", "newmtl Oak\nmap_Kd MAPS\\Leaf.PNG\n");
        put("Art/maps/leaf.png", greenPng());
        put("ash.mtl", "newmtl Ash\nKd 0 0 1\n");
        const Loaded loaded =
            openedObj(statements + '\n' + cardCorners + "usemtl Oak\n" + cardFace + "usemtl Ash\n" + cardFace);
        QCOMPARE(loaded.warnings, QStringList());
        QCOMPARE(lookIn(loaded.document, 0).map(MapSlot::BaseColor).image->bytes, greenPng());
        COMPARE_NEAR(lookIn(loaded.document, 1).color, Vec3(0, 0, 1), 1e-9);
    }

    void eachMaterialComesOnceWithItsName()
    {
        put("model.mtl", "newmtl dark oak\nmap_Kd leaf.png\nnewmtl Material #25\nKd 1 0 0\n");
        const Document scene =
            openedObj("mtllib model.mtl\n" + cardCorners + "o Bare\nusemtl dark oak\nf 1 2 3\no Mapped\n" + cardFace
                      + "usemtl Material #25\n" + cardFace + "usemtl dark oak\n" + cardFace)
                .document;
        QCOMPARE(materialNamesOf(scene), (QStringList{"dark oak", "Material #25"}));
        QCOMPARE(scene.node(2).materials, (std::vector{scene.materials[0]->id, scene.materials[1]->id}));
        QCOMPARE(scene.node(2).mesh->parts[0].indexCount, 6);
        // A glTF is invalid where a textured triangle has no UVs.
        QCOMPARE(scene.node(1).mesh->uvs.cols(), 3);
    }

    void aMaterialIsFoundHoweverItsAccentIsStored()
    {
        put("model.mtl", "newmtl e\u0301\nKd 0 0 1\n");
        const Document scene = openedObj("mtllib model.mtl\n" + cardCorners + "usemtl \u00E9\n" + cardFace).document;
        COMPARE_NEAR(lookIn(scene).color, Vec3(0, 0, 1), 1e-9);
    }

    void numbersBecomeTheMaterialsOwn_data()
    {
        QTest::addColumn<QByteArray>("statements");
        QTest::addColumn<Vec4>("expected"); // Linear red, roughness, metal, and the red of the emission.
        const auto row = [](const char* statements, const Vec4& expected) {
            QTest::newRow(qPrintable(QString(statements).replace('\n', ", "))) << QByteArray(statements) << expected;
        };
        row("# nothing", {0.6, 1, 0, 0});
        row("KD 0.25", {0.25, 1, 0, 0});
        row("Ns 250", {0.6, 0.5, 0, 0});
        row("Ns 250\nKs 0 0 0", {0.6, 1, 0, 0});
        row("Ns 250\nPr .2\nPm 0.7 # steel", {0.6, 0.2, 0.7, 0});
        row("Ke 4 2 0", {0.6, 1, 0, 4});
        row("Kd 0.5 1 1\nmap_Kd leaf.png", {0.5, 1, 0, 0});
        row("Kd 0 0 0\nmap_Kd leaf.png\nKe 0 0 0\nmap_Ke mask.png", {1, 1, 0, 1});
    }

    void numbersBecomeTheMaterialsOwn()
    {
        QFETCH(QByteArray, statements);
        QFETCH(Vec4, expected);
        const Loaded loaded = paintedCard(statements);
        const Look look = lookIn(loaded.document);
        COMPARE_NEAR(Vec4(srgbToLinear(look.color.x()), look.roughness, look.metallic, look.emission.x()), expected,
                     1e-9);
        QCOMPARE(loaded.warnings, QStringList());
    }

    void anOpacityMapCutsOutOrBlends_data()
    {
        QTest::addColumn<QByteArray>("statements");
        QTest::addColumn<AlphaMode>("mode");
        QTest::addColumn<bool>("ownMap");
        QTest::newRow("none") << QByteArray("map_Kd leaf.png") << AlphaMode::Opaque << false;
        QTest::newRow("the colour's alpha")
            << QByteArray("map_Kd leaf.png\nmap_d leaf.png") << AlphaMode::Mask << false;
        QTest::newRow("a colour without one")
            << QByteArray("map_Kd mask.png\nmap_d mask.png") << AlphaMode::Opaque << false;
        QTest::newRow("black and white") << QByteArray("map_Kd smoke.png\nmap_d mask.png\nd 0") << AlphaMode::Mask
                                         << true;
        QTest::newRow("greys") << QByteArray("map_d smoke.png") << AlphaMode::Blend << true;
        QTest::newRow("faded as well") << QByteArray("map_d mask.png\nTr 0.25") << AlphaMode::Blend << true;
    }

    void anOpacityMapCutsOutOrBlends()
    {
        QFETCH(QByteArray, statements);
        QFETCH(AlphaMode, mode);
        QFETCH(bool, ownMap);
        const Look look = lookIn(paintedCard(statements).document);
        QCOMPARE(look.alphaMode, mode);
        QCOMPARE(look.map(MapSlot::Opacity).image != nullptr, ownMap);
    }

    void optionsPlaceAMap_data()
    {
        QTest::addColumn<QByteArray>("options");
        QTest::addColumn<Vec2>("read"); // Where the file's (1, 1) reads the picture, with V up.
        QTest::addColumn<Wrap>("wrap");
        QTest::newRow("scale") << QByteArray("-s 2 3 1") << Vec2(2, 3) << Wrap::Repeat;
        QTest::newRow("one number") << QByteArray("-s 2") << Vec2(2, 1) << Wrap::Repeat;
        QTest::newRow("offset") << QByteArray("-o 0.5 -0.25 -s 2 3") << Vec2(2.5, 2.75) << Wrap::Repeat;
        QTest::newRow("clamped") << QByteArray("-blendu on -clamp on -mm 0 1") << Vec2(1, 1) << Wrap::Clamp;
    }

    void optionsPlaceAMap()
    {
        QFETCH(QByteArray, options);
        QFETCH(Vec2, read);
        QFETCH(Wrap, wrap);
        put("2 leaves.png", greenPng());
        const Loaded loaded = paintedCard("map_Kd " + options + " ./2 leaves.png");
        QCOMPARE(loaded.warnings, QStringList());
        const PlacedMap map = lookIn(loaded.document).map(MapSlot::BaseColor);
        COMPARE_NEAR(map.transform * Vec2(1, 0), Vec2(read.x(), 1 - read.y()), 1e-12);
        QVERIFY(map.wrapU == wrap && map.wrapV == wrap);
    }

    void aBumpMapIsReadIfItHoldsNormals()
    {
        for (const QByteArray keyword : {"norm", "bump", "map_Bump"}) {
            const Look look = lookIn(paintedCard(keyword + " -bm 0.5 normals.png").document);
            QVERIFY2(look.map(MapSlot::Normal).image && look.normalScale == 0.5, keyword);
        }
        const Loaded heights = paintedCard("map_bump smoke.png\nbump smoke.png");
        QVERIFY(!lookIn(heights.document).map(MapSlot::Normal).image);
        QCOMPARE(heights.warnings, {"the bump map of “Paint” is not read, since it holds heights and not normals"});
    }

    void whatIsNotReadIsNamed_data()
    {
        QTest::addColumn<QByteArray>("statements");
        QTest::addColumn<QString>("warning");
        QTest::newRow("a map") << QByteArray("map_Ks mask.png") << "the map_Ks of “Paint” is not read";
        QTest::newRow("a second finish map")
            << QByteArray("map_Pr smoke.png\nmap_Pm mask.png") << "the map_Pm of “Paint” is not read";
        QTest::newRow("decimal commas") << QByteArray("Kd 0,5 0,5 1") << "the Kd of “Paint” is not read";
        QTest::newRow("an option") << QByteArray("map_Kd -mm 0.2 1 leaf.png")
                                   << "the option -mm in the maps of “Paint” is not read";
    }

    void whatIsNotReadIsNamed()
    {
        QFETCH(QByteArray, statements);
        QFETCH(QString, warning);
        QCOMPARE(paintedCard(statements).warnings, {warning});
    }

    void aMissingLibraryOrMaterialIsNamed()
    {
        put("model.mtl", "newmtl Paint\nmap_Kd leaf.png");
        QCOMPARE(openedObj("mtllib model.mtl gone.mtl\n" + cardCorners + "usemtl Tar\n" + cardFace).warnings,
                 {"the material library \"gone.mtl\" is missing"});
        QCOMPARE(openedObj("mtllib model.mtl\n" + cardCorners + "usemtl Tar\n" + cardFace + "usemtl Paint\nf 1 2 3")
                     .warnings,
                 (QStringList{"no material library defines “Tar”",
                              "the maps of “Paint” are left out, since no face that takes them has UVs"}));
    }

    void namesThatAreNotUtf8StayDistinct_data()
    {
        QTest::addColumn<QByteArray>("first");
        QTest::addColumn<QByteArray>("second");
        QTest::addColumn<QStringList>("shown");
        QTest::newRow("Latin-1") << QByteArray("bl\xE9") << QByteArray("bl\xE8") << QStringList{"bl%E9", "bl%E8"};
        // 表 ends in the byte of a backslash, which does not continue the line.
        QTest::newRow("Shift-JIS") << QByteArray("\x95\x5C") << QByteArray("\x97\xA0")
                                   << QStringList{"%95\\", "%97%A0"};
    }

    void namesThatAreNotUtf8StayDistinct()
    {
        QFETCH(QByteArray, first);
        QFETCH(QByteArray, second);
        QFETCH(QStringList, shown);
        put("model.mtl", "# cr\xE9\xE9\nnewmtl " + first + "\nKd 1 0 0\nnewmtl " + second + "\nKd 0 1 0\n");
        const auto partOf = [](const QByteArray& name) { return "g " + name + "\nusemtl " + name + '\n' + cardFace; };
        const Loaded loaded = openedObj("mtllib model.mtl\n" + cardCorners + partOf(first) + partOf(second));
        QCOMPARE(materialNamesOf(loaded.document), shown);
        QCOMPARE((QStringList{loaded.document.node(1).name, loaded.document.node(2).name}), shown);
        COMPARE_NEAR(lookIn(loaded.document).color, Vec3(0, 1, 0), 1e-9);
        VERIFY_CONTAINS(loaded.notes.join('\n'), "not UTF-8");
        QCOMPARE(paintedCard("# cr\xE9\xE9").notes, QStringList());
    }
};

KEYARC_TEST(ObjMaterialsTest)
#include "ObjMaterialsTest.moc"
