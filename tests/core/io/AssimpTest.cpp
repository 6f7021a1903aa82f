#include "core/io/Assimp.h"

#include "core/motion/Surface.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QStringEncoder>
#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QByteArray square =
    "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nmtllib my paint.mtl\no Größe\nusemtl red\nf 1/1 2/1 3/1 4/1\n";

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

    void anObjReadsAlikeHoweverItWasSaved_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("plain") << square;
        QTest::newRow("from Windows") << "\xEF\xBB\xBF" + QByteArray(square).replace("\n", "\r\n");
        QTest::newRow("no last newline") << square.trimmed();
        QTest::newRow("counted from the end") << QByteArray(square).replace("1/1 2/1 3/1 4/1", "-4/1 -3/1 -2/1 -1/1");
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(QString(square)));
    }

    void anObjReadsAlikeHoweverItWasSaved()
    {
        QFETCH(QByteArray, text);
        const QTemporaryDir folder;
        writeBytes(folder.filePath("my paint.mtl"),
                   "\xEF\xBB\xBFnewmtl red\r\nKd 1 0 0\r\nd 0.5\r\nmap_Kd C:\\art\\gone.png");
        const Loaded loaded = readObj(text, folder.path());
        const Mesh& mesh = *loaded.document.node(idOf(loaded.document, "Größe")).mesh;
        QVERIFY(mesh.positions.cols() == 4 && mesh.indices.size() == 6);
        COMPARE_NEAR(vertexBounds(poseOf(loaded.document)).sizes(), Vec3(2, 1, 0), 0);
        COMPARE_NEAR(mesh.parts[0].color, Vec4(1, 0, 0, 0.5), 1e-9);
        QCOMPARE(loaded.warnings, {"the texture \"C:/art/gone.png\" is missing"});
    }

    void aMissingLibraryIsOnlyAWarning()
    {
        QCOMPARE(readObj(square, "/nonexistent").warnings, {"the material library \"my paint.mtl\" is missing"});
    }

    void aBadFileNamesItsFault_data()
    {
        QTest::addColumn<bool>("isFbx");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("FBX cut short") << true << arm().first(900) << "cut short";
        QTest::newRow("FBX 6") << true << arm().replace("7400", "6100") << "FBX 6 or older";
        QTest::newRow("FBX nested") << true << QByteArray("A: {\n").repeated(100'000) << "line 201";
        QTest::newRow("FBX in a loop") << true << arm().replace("23,0", "21,22") << "damaged";
        QTest::newRow("a missing vertex") << false << square + "f 1 2 9\n" << "out of range";
        QTest::newRow("a vertex that is not finite") << false << "v 1e99 0 0\n" + square << "not finite";
        QTest::newRow("prose") << false << QByteArray("This is not a model, but a note.") << "";
    }

    void aBadFileNamesItsFault()
    {
        QFETCH(bool, isFbx);
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const QString message = errorOf([&] { return (isFbx ? readFbx : readObj)(text, "/nonexistent"); });
        QVERIFY(!message.isEmpty());
        VERIFY_CONTAINS(message, cause);
    }
};

KEYARC_TEST(AssimpTest)
#include "AssimpTest.moc"
