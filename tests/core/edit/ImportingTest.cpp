#include "core/edit/nodes/Importing.h"

#include "core/eval/surface/Surface.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "core/scene/Units.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"
#include "tests/support/Scripted.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

Document arm()
{
    return readGltf(skinnedArm().file(), {}).document;
}

/// The arm's joints in centimetres with Z up, keyed in Euler angles at 48 a second. It rises by 1 as its elbow bends.
Document capture()
{
    return sceneOf(
        R"("fps": 48, "nodes": [{"id": "rig:shoulder", "type": "joint", "rest": [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1]},
        {"id": "rig:Elbow", "type": "joint", "parent": "rig:shoulder", "rest": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 200, 0, 1]}, {"id": "Tail"}],
        "clips": [{"name": "Bend", "start": 0, "end": 48, "channels": [)"
        + steady("rig:Elbow", "rotation.z", -90.0 / 48) + ',' + steady("rig:shoulder", "position.y", 100.0 / 32) + ','
        + steady("Tail", "position.x", 1) + "]}]");
}

} // namespace

class ImportingTest : public QObject {
    Q_OBJECT

private slots:
    void motionKeepsItsSeconds_data()
    {
        QTest::addColumn<ImportedMotion>("motion");
        QTest::newRow("as a new clip") << ImportedMotion::NewClips;
        QTest::newRow("into this clip") << ImportedMotion::FirstIntoClip;
    }

    void motionKeepsItsSeconds()
    {
        QFETCH(ImportedMotion, motion);
        Document scene = sceneWith(curveOf({{0, 0}, {10, 1}}));
        scene.fps = 48;
        const Arrival arrival = importNodes(scene, 0, arm(), motion);
        QCOMPARE(arrival.clip, motion == ImportedMotion::NewClips ? 1 : 0);
        COMPARE_NEAR(worldOf(scene, "Hand", 24, arrival.clip).translation(), Vec3(-std::sqrt(2), 2 + std::sqrt(2), 0),
                     1e-6);
        QCOMPARE(xAt(scene, 10), 1.0);
    }

    void loosePartsArriveUnderTheFilesName_data()
    {
        QTest::addColumn<QByteArray>("here");
        QTest::addColumn<QByteArray>("there");
        QTest::addColumn<QString>("top");
        const QByteArray two = R"({"id": "b"}, {"id": "a", "position": [1, 2, 3]})";
        QTest::newRow("two roots") << QByteArray(R"({"id": "set"})") << two << "fox";
        QTest::newRow("one root") << QByteArray(R"({"id": "set"})") << two.mid(13) << "a";
        QTest::newRow("into an empty scene") << QByteArray() << two << "a";
    }

    void loosePartsArriveUnderTheFilesName()
    {
        QFETCH(QByteArray, here);
        QFETCH(QByteArray, there);
        Scripted editor(sceneOf(R"("nodes": [)" + here + "]"));
        const InputFile file{"fox.keyarc", std::make_shared<Document>(sceneOf(R"("nodes": [)" + there + "]"))};
        editor.run("file.import", {{"file", QVariant::fromValue(file)}});
        const Node& top = editor.document().node(editor.selection().active());
        QTEST(top.name, "top");
        QVERIFY(editor.document().isWithin(idOf(editor.document(), "a"), top.id));
        COMPARE_NEAR(worldOf(editor.document(), "a").translation(), Vec3(1, 2, 3), 0);
    }

    void theReportNamesFrameRatesThatDiffer_data()
    {
        QTest::addColumn<QString>("operation");
        QTest::addColumn<int>("fps");
        QTest::addColumn<bool>("animated");
        QTest::addColumn<QString>("remark");
        for (const char* operation : {"file.import", "file.importClips"}) {
            QTest::addRow("%s, alike", operation) << operation << 30 << true << "";
            QTest::addRow("%s, kept", operation)
                << operation << 24 << true << "Motion at 30 fps keeps its speed at the scene’s 24";
            QTest::addRow("%s, adopted", operation)
                << operation << 24 << false << "The scene now has the file’s 30 fps";
        }
    }

    void theReportNamesFrameRatesThatDiffer()
    {
        QFETCH(QString, operation);
        QFETCH(int, fps);
        QFETCH(bool, animated);
        const auto sceneAt = [](int rate, bool moves) {
            Document scene = sceneOf(R"("nodes": [{"id": "a"}], "fps": )" + QByteArray::number(rate));
            if (moves) {
                scene.clips.front().edit().channels[{{1, Property::Position, 0}}] = {curveOf({{0, 0}, {10, 1}})};
            }
            return scene;
        };
        Scripted editor(sceneAt(fps, animated));
        const InputFile file{"fox.keyarc", std::make_shared<Document>(sceneAt(30, true))};
        QTEST(editor.run(operation, {{"file", QVariant::fromValue(file)}}).section(". ", 1), "remark");
    }

    void aWholeRigIsScaledAndStoodUp()
    {
        const Document other = loadFile(sourcePath("tests/data/version1.keyarc")).document;
        Document scene = sceneOf(R"("nodes": [{"id": "other"}])");
        Document placed = other;
        applySpace(placed, {0.5, UpAxis::Z});
        importNodes(scene, 0, placed, ImportedMotion::NewClips);
        scene = readScene(writeScene(scene)).document;
        QVERIFY(scene.fps == other.fps && scene.clips.size() == 2);
        const Mat3 stood = (Mat3() << 0.5, 0, 0, 0, 0, 0.5, 0, -0.5, 0).finished();
        for (const auto& [clip, name] : {std::pair(0, "Bäll “左”"), std::pair(1, "foot")}) {
            COMPARE_NEAR(worldOf(scene, name, 21, clip).translation(),
                         stood * worldOf(other, name, 21, clip).translation(), 1e-6);
        }
        COMPARE_NEAR(verticesOf(scene, "leg", 5), stood * verticesOf(other, "leg", 5), 1e-4);
    }

    void clipsPlayOnNamesakesInOtherUnitsAndModes()
    {
        Document scene = arm();
        const Document before = scene;
        Progress progress;
        Document other = capture();
        applySpace(other, {0.01, UpAxis::Z});
        const Arrival arrival = importClips(scene, other, progress);
        QVERIFY(arrival.matched == 2 && arrival.unmatched == QStringList{"Tail"} && scene.clips[1]->name == "Bend 2");
        QVERIFY(scene.nodes == before.nodes && scene.clips[0] == before.clips[0] && scene.clips[1]->end == 24);
        // Frame 4 is the capture's 8: it has risen by a quarter, and bent by 15°.
        COMPARE_NEAR(worldOf(scene, "Hand", 4, 1).translation(),
                     Vec3(2 * std::sin(toRadians(15)), 2.25 + 2 * std::cos(toRadians(15)), 0), 1e-3);
        COMPARE_NEAR(worldOf(scene, "Shoulder", 4, 1).linear(), Mat3::Identity(), 1e-9);
    }

    void clipsPlayOnJointsThatRestOtherwise()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "rig", "scale": [2, 2, 2], "position": [1, 1, 1]},
            {"id": "Shoulder", "parent": "rig", "rest": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}, {"id": "Elbow", "parent": "Shoulder"}, {"id": "Hand", "parent": "Elbow"}])");
        Progress progress;
        importClips(scene, arm(), progress);
        COMPARE_NEAR(worldOf(scene, "Hand", 12).translation(), Vec3(-std::sqrt(2), 2 + std::sqrt(2), 0), 1e-3);
    }

    void clipsWithNoNamesakeAreRefused()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "a:Elbow"}, {"id": "b:Elbow"}])");
        Progress progress;
        VERIFY_CONTAINS(errorOf([&] { return importClips(scene, arm(), progress); }), "“Elbow”");
    }
};

KEYARC_TEST(ImportingTest)
#include "ImportingTest.moc"
