#include "core/io/fbx/Assimp.h"

#include "tests/support/Checks.h"
#include "tests/support/Models.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

QByteArray arm()
{
    return readBytes(sourcePath("tests/data/arm.fbx"));
}

} // namespace

class AssimpTest : public QObject {
    Q_OBJECT

private slots:
    void anFbxPlaysFromTheStartOfItsTake()
    {
        const Loaded loaded = readFbx(arm(), {});
        const Document& scene = loaded.document;
        QVERIFY(scene.fps == 30 && scene.clips[0]->name == "Bend" && scene.clips[0]->end == 30);
        // One vertex has no bone, one has the blend shape, and one swings round (0, 1).
        COMPARE_NEAR(verticesOf(scene, "Skin", 0), (Mat3() << 0, 1, 0, 0, 0, 3, 0, 0, 0).finished(), 1e-6);
        COMPARE_NEAR(verticesOf(scene, "Skin", 30), (Mat3() << 0, 3, -2, 0, 0, 1, 0, 0, 0).finished(), 1e-6);
        VERIFY_CONTAINS(loaded.warnings.join('\n'), "tangents were dropped");
        VERIFY_CONTAINS(loaded.warnings.join('\n'), "“rig:Bone”");
    }

    void anFbxCameraLooksAlongItsX()
    {
        const Pose pose = poseOf(readFbx(arm(), {}).document);
        const Camera camera = cameraOf(*pose.camera(), {200, 100});
        COMPARE_NEAR(camera.project(Vec3(5, 0, 5)).value_or(Vec2::Zero()), Vec2(200, 50), 1e-3);
    }

    void anFbxKeepsItsMaterialsNames()
    {
        const QTemporaryDir folder;
        writeTextured(folder.filePath("card.fbx"), "oak.png");
        QCOMPARE(loadFile(folder.filePath("card.fbx")).document.materials.at(0)->name, "Paint");
    }

    void namesThatAreNotUtf8StayDistinct()
    {
        const Loaded loaded = readFbx(arm().replace("rig:Bone", "bl\xE9").replace("Model::Skin", "Model::bl\xE8"), {});
        COMPARE_NEAR(verticesOf(loaded.document, "bl%E8", 30), verticesOf(readFbx(arm(), {}).document, "Skin", 30), 0);
        VERIFY_CONTAINS(loaded.notes.join('\n'), "not UTF-8");
        VERIFY_CONTAINS(loaded.notes.join('\n'), "“bl%E8” and “bl%E9”");
    }

    void aBadFileNamesItsFault_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("FBX cut short") << arm().first(900) << "cut short";
        QTest::newRow("FBX 6") << arm().replace("7400", "6100") << "FBX 6 or older";
        QTest::newRow("FBX nested") << QByteArray("A: {\n").repeated(100'000) << "line 201";
        QTest::newRow("FBX in a loop") << arm().replace("23,0", "21,22") << "damaged";
    }

    void aBadFileNamesItsFault()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const QString message = errorOf([&] { return readFbx(text, "/nonexistent"); });
        QVERIFY(!message.isEmpty());
        VERIFY_CONTAINS(message, cause);
    }
};

KEYARC_TEST(AssimpTest)
#include "AssimpTest.moc"
