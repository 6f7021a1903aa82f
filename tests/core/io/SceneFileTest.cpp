#include "core/io/scene/SceneFile.h"

#include "core/io/gltf/Gltf.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QDir>
#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class SceneFileTest : public QObject {
    Q_OBJECT

private slots:
    void everyNumberSurvivesAndTheBytesAreStable()
    {
        Random random;
        Document scene = sceneOf(
            R"("fps": "30000/1001", "camera": "cam", "nodes": [{"id": "n", "name": "Größe 左 <b>"}, {"id": "cam", "type": "camera"}],
            "clips": [{"cycle": {"root": "n", "stride": [1, 0, 0]}, "layers": [{"name": "Fix"}],
            "values": [{"layer": "Fix", "property": "weight", "value": 0.5}, {"property": "camera", "value": null}],
            "unkeyed": [{"frame": 2.5, "values": [{"node": "n", "property": "position.x", "value": 0.1}]}]}])");
        auto& channels = scene.clips[0].edit().channels;
        channels[{{1, Property::Position, 0}}] = {random.curve(CurveKind::Scalar, 20)};
        channels[{{1, Property::Position, 1}, 1}] = {random.curve(CurveKind::Scalar, 700)};
        channels[{{1, Property::Orientation}}] = {random.curve(CurveKind::Rotation, 20)};
        channels[{{2, Property::Orientation}}] = {random.curve(CurveKind::Rotation, 700)};
        const QByteArray bytes = writeScene(scene);
        const Loaded read = readScene(bytes);
        QCOMPARE(read.warnings, QStringList());
        QVERIFY(read.document == scene);
        QCOMPARE(writeScene(read.document), bytes);
        QVERIFY(read.document.fps == 30000.0 / 1001);
    }

    void aSkinnedMeshSurvives()
    {
        const Document scene = readGltf(skinnedArm().file(), {}).document;
        const Pose before = Evaluator(scene, 0).evaluate(9.5);
        const Pose after = Evaluator(readScene(writeScene(scene)).document, 0).evaluate(9.5);
        QVERIFY(surfaceOf(after, after.of(4)).worldPositions() == surfaceOf(before, before.of(4)).worldPositions());
    }

    void denseFloatsStayFloatsAndShareTheirTimes()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n"}])");
        Pairs keys;
        for (int frame = 0; frame < 3000; ++frame) {
            keys.emplace_back(frame, static_cast<float>(std::sin(frame)));
        }
        for (const Address& address : scene.addressesOf(1, Property::Position)) {
            scene.clips[0].edit().channels[{address}] = {curveOf(keys, {Interpolation::Linear})};
        }
        // Three floats and one 16-bit frame for each key, in base64.
        QVERIFY(writeScene(scene).size() < 3000 * (3 * 4 + 2) * 4 / 3 + 1000);
    }

    void aFileTypedByHandTakesDefaults()
    {
        const Loaded read = readScene(
            "\xEF\xBB\xBF{\"nodes\": [{\"id\": \"a\", \"name\": \"n\", \"colour\": 1}, {\"id\": \"b\", \"name\": "
            "\"n\"}],\r\n"
            R"("clips": [{"channels": [{"node": "a", "property": "scale.y", "keys": [{"frame": 9, "value": 2}, {"frame": 3, "value": 1}]}]}]})");
        QCOMPARE(read.warnings, QStringList{"node \"a\", colour: unknown field, left out"});
        QCOMPARE(read.document.node(2).name, "n 2");
        QCOMPARE(read.document.clips[0]->start, 3.0);
        QCOMPARE(worldOf(read.document, "n", 6)(1, 1), 1.5);
    }

    void base64MayLackItsPaddingAndTheLastOfTwinMembersCounts()
    {
        const Loaded read =
            readScene(R"({"nodes": [{"id": "a", "opacity": 0.1, "opacity": 0.5, "position": {"u16": "AQACAAMA"}}],
            "times": [{"u8": "AQI"}]})");
        QCOMPARE(read.warnings, QStringList());
        QCOMPARE(read.document.node(1).values.number(Property::Opacity), 0.5);
        QCOMPARE(read.document.node(1).values.vector(Property::Position), Vec3(1, 2, 3));
    }

    void aClipOfVeryManyKeysIsPackedAndReadsBackExactly()
    {
        Random random;
        Document scene;
        for (NodeId id = 1; id <= 600; ++id) {
            scene.nodes.emplace_back(Node{id, QString::number(id), QString::number(id)});
            scene.clips[0].edit().channels[{{id}}] = {random.curve(CurveKind::Scalar, 20)};
            if (id == 400) {
                QVERIFY(!writeScene(scene).contains("packed"));
            }
        }
        const QByteArray bytes = writeScene(scene);
        QCOMPARE(bytes.count("packed"), 600);
        QVERIFY(readScene(bytes).document == scene);
    }

    void aBadFileNamesItsFault_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const QByteArray& text, const char* cause) {
            QTest::newRow(name) << text << cause;
        };
        const auto channel = [](const QByteArray& fields) {
            return R"({"nodes": [{"id": "a"}], "clips": [{"channels": [{"node": "a", )" + fields + "}]}]}";
        };
        row("cut short", "{\n\"nodes\": [", "line 2");
        row("not an object", "[1]", "expected an object");
        row("deep", QByteArray(200000, '[') + QByteArray(200000, ']'), "nest deeper than the limit");
        row("newer", R"({"version": 7})", "version 7");
        row("orphan", R"({"nodes": [{"id": "a", "parent": "nobody"}]})", "nobody");
        row("loop", R"({"nodes": [{"id": "hen", "parent": "hen"}]})", "hen");
        row("twins", R"({"nodes": [{"id": "twin"}, {"id": "twin"}]})", "twin");
        row("word", R"({"nodes": [{"id": "a", "position": [0, "up", 0]}]})", "node \"a\", position[1]");
        row("colour in bytes", R"({"nodes": [{"id": "a", "color": [255, 0, 0]}]})", "255 is outside 0 to 1");
        row("not a camera", R"({"camera": "a", "nodes": [{"id": "a"}]})", "not a camera");
        row("typo", channel(R"("property": "positon.x")"), "positon.x");
        row("no such morph", channel(R"("property": "weights[3]")"), "weights[3]");
        row("two keys at once",
            channel(R"("property": "opacity", "keys": [{"frame": 4, "value": 0}, {"frame": 4, "value": 1}])"),
            "frame 4");
        row("bad index", R"({"meshes": [{"positions": [0, 0, 0], "indices": [0, 0, 5]}]})", "vertex 5");
        row("bad base64", R"({"times": [{"f32": "@@"}]})", "base64");
    }

    void aBadFileNamesItsFault()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return readScene(text); }), cause);
    }

    void savingReplacesTheFileWholeOrSaysWhyNot()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("Scene.KEYARC");
        writeBytes(path, QByteArray(10000, 'x'));
        saveFile(Document(), path);
        QVERIFY(loadFile(path).document == Document());
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"Scene.KEYARC"});
        VERIFY_CONTAINS(errorOf([&] { saveFile(Document(), folder.filePath("none/a.keyarc")); }),
                        "none/a.keyarc: cannot be written");
        VERIFY_CONTAINS(errorOf([&] { return loadFile(folder.filePath("gone.glb")); }), "gone.glb: No such file");
    }
};

KEYARC_TEST(SceneFileTest)
#include "SceneFileTest.moc"
