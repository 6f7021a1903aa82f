#include "tests/support/Checks.h"
#include "tests/support/FbxText.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class FbxMotionTest : public QObject {
    Q_OBJECT

private slots:
    void aTransformPutsThePointWhereFbxSays_data()
    {
        QTest::addColumn<QByteArray>("properties");
        QTest::addColumn<Vec3>("place"); // Of the vertex at x = 1.
        const auto row = [](const char* name, const char* properties, const Vec3& place) {
            QTest::newRow(name) << QByteArray(properties) << place;
        };
        row("pivot", "RotationPivot=2,0,0; ScalingPivot=2,0,0; Lcl Rotation=0,0,90", {2, -1, 0});
        row("two pivots", "RotationPivot=2,0,0; Lcl Scaling=3,3,3; Lcl Rotation=0,0,90", {2, 1, 0});
        row("offsets", "RotationOffset=0,0,5; ScalingOffset=1,0,0; Lcl Rotation=0,0,90", {0, 2, 5});
        row("pre-rotation", "PreRotation=90,0,0; Lcl Rotation=0,0,90; Lcl Translation=0,7,0", {0, 7, 1});
        row("post-rotation, which is inverted", "PostRotation=0,0,90", {0, -1, 0});
        row("switched off", "RotationActive=0; PreRotation=0,0,90", {1, 0, 0});
        row("order YZX", "RotationOrder=2; Lcl Rotation=90,0,90", {0, 0, 1});
        row("geometric", "GeometricTranslation=0,0,2; GeometricScaling=3,3,3", {3, 0, 2});
        row("geometric turn", "GeometricRotation=0,0,90; GeometricScaling=3,1,1", {0, 3, 0});
    }

    void aTransformPutsThePointWhereFbxSays()
    {
        QFETCH(QByteArray, properties);
        QFETCH(Vec3, place);
        FbxText file;
        file.triangle(file.model("Door", properties));
        COMPARE_NEAR(Vec3(verticesOf(file.read().document, "Door").col(1)), place, 1e-6);
    }

    void aDoorSwingsOnItsPivotWithItsOwnKeys()
    {
        FbxText file;
        const int door = file.model("Door", "RotationPivot=2,0,0; ScalingPivot=2,0,0");
        file.model("Knob", "Lcl Translation=1,0,0", door);
        file.key(door, "Lcl Rotation", "Z", {{0, 0}, {30, 90}});
        const Document scene = file.read().document;
        COMPARE_NEAR(worldOf(scene, "Knob", 30).translation(), Vec3(2, -1, 0), 1e-9);
        QCOMPARE(scene.nodes.size(), 2);
        QCOMPARE(scene.clips[0]->channels.at({{1, Property::Rotation, 2}}).curve.keys.size(), 2);
    }

    void aKeyedScaleAboutAnotherPivotGetsAParent()
    {
        FbxText file;
        const int box = file.model("Box", "ScalingPivot=2,0,0; Lcl Rotation=0,0,90");
        file.triangle(box);
        file.key(box, "Lcl Scaling", "X", {{0, 1}, {30, 3}});
        const Loaded loaded = file.read();
        COMPARE_NEAR(Vec3(verticesOf(loaded.document, "Box", 30).col(1)), Vec3(0, -1, 0), 1e-6);
        VERIFY_CONTAINS(loaded.notes.join('\n'), "pivot of “Box”");
    }

    void scaleIsInheritedInThreeWays_data()
    {
        QTest::addColumn<int>("type");
        QTest::addColumn<Vec3>("place");
        QTest::newRow("along its own axes") << 0 << Vec3(2, 2, 0);
        QTest::newRow("in full") << 1 << Vec3(2, 3, 0);
        QTest::newRow("not at all") << 2 << Vec3(2, 1, 0);
    }

    void scaleIsInheritedInThreeWays()
    {
        QFETCH(int, type);
        QFETCH(Vec3, place);
        FbxText file;
        const int parent = file.model("Parent", "Lcl Scaling=2,3,4");
        file.triangle(file.model(
            "Child", "Lcl Translation=1,0,0; Lcl Rotation=0,0,90; InheritType=" + QByteArray::number(type), parent));
        COMPARE_NEAR(Vec3(verticesOf(file.read().document, "Child").col(1)), place, 1e-6);
    }

    void nodesThatShareANameKeepTheirOwnKeys()
    {
        FbxText file;
        file.key(file.model("Wheel"), "Lcl Translation", "X", {{0, 0}, {30, 10}});
        file.key(file.model("Wheel", "Visibility=0"), "Lcl Translation", "X", {{0, 0}, {60, -20}});
        const Document scene = file.read().document;
        QCOMPARE(worldOf(scene, "Wheel", 30).translation().x(), 10);
        QCOMPARE(worldOf(scene, "Wheel 2", 30).translation().x(), -10); // From a key past the take.
        QVERIFY(scene.clips[0]->end == 30 && !poseOf(scene).nodes[1].visible);
    }

    void keysPlayAsTheirKind_data()
    {
        QTest::addColumn<int>("flags");
        QTest::addColumn<QByteArray>("data");
        QTest::addColumn<Tangent>("tangent");
        QTest::addColumn<double>(
            "value"); // Midway between keys of 0 and 6 on frames 0 and 10. The next is 8, on frame 30.
        const QByteArray zeros = "0,0,0,0";
        QTest::newRow("stepped") << 0x2 << zeros << Tangent::Auto << 0.0;
        QTest::newRow("stepped to the next") << 0x102 << zeros << Tangent::Auto << 6.0;
        QTest::newRow("linear") << 0x4 << zeros << Tangent::Auto << 3.0;
        // A Hermite segment's middle is its chord's, plus an eighth of its length times the difference of its slopes.
        QTest::newRow("cubic, leaving at 24 a second")
            << 0xC08 << QByteArray("1103101952,0,0,0") << Tangent::Free << 3 + 1.25 * 0.8;
        QTest::newRow("automatic") << 0x2108 << zeros << Tangent::Free << 3 + 1.25 * (0.6 - 8.0 / 30);
        QTest::newRow("TCB, with a tension of a half")
            << 0x208 << QByteArray("1056964608,0,0,0") << Tangent::Tcb << 3 + 1.25 * (0.3 - 0.175);
        // Both handles are 0.6 of the segment, so its middle is still at the middle of its parameter.
        QTest::newRow("weighted") << 0x3000C08 << "1103101952,0," + QByteArray::number(6000 * 0x10001) + ",0"
                                  << Tangent::Free << 3 + 0.375 * 6 * 0.8;
    }

    void keysPlayAsTheirKind()
    {
        QFETCH(int, flags);
        QFETCH(QByteArray, data);
        QFETCH(Tangent, tangent);
        QFETCH(double, value);
        FbxText file;
        file.key(file.model("Ball"), "Lcl Translation", "X", {{0, 0}, {10, 6}, {30, 8}}, flags, data);
        const Document scene = file.read().document;
        COMPARE_NEAR(worldOf(scene, "Ball", 5).translation().x(), value, 1e-3);
        const KeyList& keys = scene.clips[0]->channels.at({{1}}).curve.keys;
        QVERIFY(keys.style(0).tangent == tangent && keys.size() == (flags == 0x102 ? 5 : 3));
    }

    void aCurveGoesOnAfterItsKeys_data()
    {
        QTest::addColumn<QByteArray>("kind");
        QTest::addColumn<double>("value");
        QTest::newRow("holds") << QByteArray("C") << 8.0;
        QTest::newRow("keeps its slope") << QByteArray("K") << 27.0;
        QTest::newRow("repeats") << QByteArray("R") << 3.0;
        QTest::newRow("repeats onward") << QByteArray("A") << 27.0;
        QTest::newRow("mirrors") << QByteArray("M") << 5.0;
        QTest::newRow("repeats onward once") << QByteArray("A\nRepetition: 1") << 16.0;
    }

    void aCurveGoesOnAfterItsKeys()
    {
        QFETCH(QByteArray, kind);
        QFETCH(double, value);
        FbxText file;
        file.key(file.model("Ball"), "Lcl Translation", "X", {{0, 0}, {8, 8}}, 4, "0,0,0,0",
                 "Post-Extrapolation: {\nType: " + kind + "\n}");
        COMPARE_NEAR(worldOf(file.read().document, "Ball", 27).translation().x(), value, 1e-3);
    }

    void layersStayLayersOrAreBakedWithANote_data()
    {
        QTest::addColumn<QByteArray>("properties");
        QTest::addColumn<double>("value");
        QTest::addColumn<int>("layers");
        QTest::addColumn<bool>("baked");
        QTest::newRow("adds a quarter") << QByteArray("Weight=25") << 12.0 << 1 << false;
        QTest::newRow("muted") << QByteArray("Mute=1") << 10.0 << 1 << false;
        QTest::newRow("overrides") << QByteArray("BlendMode=1") << 8.0 << 0 << false;
        QTest::newRow("mixes") << QByteArray("BlendMode=2; Weight=25") << 9.5 << 0 << true;
    }

    void layersStayLayersOrAreBakedWithANote()
    {
        QFETCH(QByteArray, properties);
        QFETCH(double, value);
        QFETCH(int, layers);
        QFETCH(bool, baked);
        FbxText file;
        const int ball = file.model("Ball");
        file.key(ball, "Lcl Translation", "X", {{0, 0}, {30, 10}});
        file.addLayer(properties);
        file.key(ball, "Lcl Translation", "X", {{0, 0}, {30, 8}});
        const Loaded loaded = file.read();
        COMPARE_NEAR(worldOf(loaded.document, "Ball", 30).translation().x(), value, 1e-6);
        QCOMPARE(loaded.document.clips[0]->layers.size(), layers);
        QCOMPARE(loaded.notes.join('\n').contains("keys were fitted to “Ball: Position”"), baked);
    }

    void aVersion6FileHasItsKeysInTakes()
    {
        const Document scene = readFbx(R"(FBXHeaderExtension: { FBXVersion: 6100 }
            Objects: { Model: "Model::Card", "Mesh" { Vertices: 0,0,0,1,0,0
                ,0,1,0
                PolygonVertexIndex: 0,1,-3 } }
            Connections: { Connect: "OO", "Model::Card", "Model::Scene" }
            Takes: { Take: "Slide" { LocalTime: 0,92372316000
                Model: "Model::Card" { Channel: "Transform" { Channel: "T" { Channel: "X" { Default: 0
                    Key: 0,0,U,s,8,0,n,46186158000,4,C,s,92372316000,9,L } } } } } }
            Version5: { Settings: { FrameRate: "24" } })",
                                       {})
                                   .document;
        QVERIFY(scene.fps == 24 && scene.clips[0]->name == "Slide" && scene.clips[0]->end == 48);
        COMPARE_NEAR(verticesOf(scene, "Card", 12)(0, 0), 3.0, 1e-6);
        COMPARE_NEAR(verticesOf(scene, "Card", 47)(0, 0), 4.0, 1e-6);
    }

    void theSceneTakesTheFilesRateAndUnitAndStandsUp()
    {
        FbxText file;
        file.model("Top", "Lcl Translation=1,2,3");
        const Document scene =
            file.read("TimeMode=17; UnitScaleFactor=2.54; UpAxis=2; FrontAxis=1; FrontAxisSign=-1").document;
        QVERIFY(scene.fps == 60000.0 / 1001 && scene.unit() == 0.0254);
        COMPARE_NEAR(worldOf(scene, "Top").translation(), Vec3(1, 3, -2), 0);
        QCOMPARE(file.read("TimeMode=14; CustomFrameRate=12.5").document.fps, 12.5);
    }
};

KEYARC_TEST(FbxMotionTest)
#include "FbxMotionTest.moc"
