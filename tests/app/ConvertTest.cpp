#include "core/io/Files.h"
#include "tests/app/Running.h"
#include "tests/support/Checks.h"
#include "tests/support/Models.h"
#include "tests/support/Samples.h"

#include <QDir>

using namespace keyarc;
using namespace keyarc::test;

class ConvertTest : public QObject {
    Q_OBJECT

    static void writeScene(const QString& name, const QByteArray& members)
    {
        writeBytes(folder.filePath(name), R"({"format": "keyarc", "version": 1, )" + members + '}');
    }

    static QMap<QString, QByteArray> filesIn(const QString& subfolder)
    {
        QMap<QString, QByteArray> all;
        for (const QFileInfo& file : QDir(folder.filePath(subfolder)).entryInfoList(QDir::Files | QDir::Hidden)) {
            all[file.fileName()] = readBytes(file.filePath());
        }
        return all;
    }

private slots:
    void outsideFilesAreCopiedOnlyWithPack()
    {
        QVERIFY(QDir(folder.path()).mkpath("download"));
        writeBytes(folder.filePath("photo.png"), greenPng());
        writeTextured(folder.filePath("download/card.gltf"), "../photo.png");
        for (const QString out : {"card.keyarc", "card.glb"}) {
            for (const QStringList& options : {QStringList(), QStringList("--pack")}) {
                const Run run = keyarcWith(QStringList{"convert", "download/card.gltf", out} + options);
                QCOMPARE(run.status, 0);
                VERIFY_CONTAINS(run.errors, "photo.png");
                QCOMPARE(fileHolds(folder.filePath(out), greenPng()), !options.isEmpty());
            }
        }
        writeBytes(folder.filePath("far.bin"), writeWithBuffer(folder.filePath("download/far.gltf"), "../far.bin"));
        const Run refused = keyarcWith({"convert", "download/far.gltf", "far.glb"});
        QVERIFY(refused.status == 1 && !QFileInfo::exists(folder.filePath("far.glb")));
        VERIFY_CONTAINS(refused.errors, "far.bin");
        QCOMPARE(keyarcWith({"convert", "download/far.gltf", "far.glb", "--pack"}).status, 0);
    }

    void anInputIsNeverReplacedWithLess_data()
    {
        QTest::addColumn<QString>("link"); // The target of OUT, if that is a link.
        QTest::addColumn<QString>("in");
        QTest::addColumn<QString>("out");
        QTest::newRow("a scene with unknown fields") << "" << "noted.keyarc" << "noted.keyarc";
        QTest::newRow("a model") << "" << "arm.gltf" << "arm.gltf";
        QTest::newRow("another spelling") << "" << "arm.gltf" << "../own/./arm.gltf";
        QTest::newRow("a link") << "arm.gltf" << "arm.gltf" << "link.gltf";
        QTest::newRow("a link of another format") << "arm.gltf" << "arm.gltf" << "link.keyarc";
        QTest::newRow("a buffer") << "" << "split.gltf" << "my data.glb";
        QTest::newRow("a material library") << "paint.mtl" << "card.obj" << "link.obj";
        QTest::newRow("a texture") << "bumps.png" << "card.obj" << "link.glb";
    }

    void anInputIsNeverReplacedWithLess()
    {
        QFETCH(QString, link);
        QFETCH(QString, in);
        QFETCH(QString, out);
        QVERIFY(QDir(folder.filePath("own")).removeRecursively() && QDir(folder.path()).mkdir("own"));
        writeScene("own/noted.keyarc", R"("notes": "a day of work")");
        writeBytes(folder.filePath("own/arm.gltf"), skinnedArm().file());
        writeBytes(
            folder.filePath("own/split.gltf"),
            R"({"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"byteLength": 4, "uri": "my%20data.glb"}]})");
        writeBytes(folder.filePath("own/my data.glb"), "data");
        writeBytes(folder.filePath("own/card.obj"),
                   "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Red\nf 1 2 3\n");
        writeBytes(folder.filePath("own/paint.mtl"), "newmtl Red\nKd 1 0 0\nbump -bm 2 bumps.png\n");
        writeBytes(folder.filePath("own/bumps.png"), "bumps");
        QVERIFY(link.isEmpty() || QFile::link(link, folder.filePath("own/" + out)));
        const auto before = filesIn("own");
        const Run run = keyarcWith({"convert", "own/" + in, "own/" + out});
        QVERIFY(filesIn("own") == before);
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, out + ": not written");
    }

    void aSceneThatIsReadWholeMayBeSavedOverItself()
    {
        writeScene("whole.keyarc", R"("nodes": [{"id": "a", "position": [1, 2, 3]}])");
        QCOMPARE(keyarcWith({"convert", "whole.keyarc", "whole.keyarc"}).status, 0);
        QCOMPARE(worldOf(loadFile(folder.filePath("whole.keyarc")).document, "a").translation(), Vec3(1, 2, 3));
    }

    void anExportSparesItsOwnLibraryWhileTheInputNeedsIt()
    {
        writeScene("red.keyarc", R"("nodes": [{"id": "a", "type": "cube"}])");
        QCOMPARE(keyarcWith({"convert", "red.keyarc", "red.obj"}).status, 0);
        QVERIFY(QFile::copy(folder.filePath("red.obj"), folder.filePath("copy.obj")));
        VERIFY_CONTAINS(keyarcWith({"convert", "copy.obj", "red.obj"}).output, "red-2.mtl");
    }

    void aFailedExportKeepsItsOldSideFiles()
    {
        QVERIFY(QDir(folder.path()).mkdir("full"));
        writeScene("grey.keyarc", R"("nodes": [{"id": "a", "type": "sphere"}])");
        writeScene("blue.keyarc", R"("nodes": [{"id": "a", "type": "sphere", "color": [0, 0, 1]}])");
        QCOMPARE(keyarcWith({"convert", "grey.keyarc", "full/ball.obj"}).status, 0);
        const auto before = filesIn("full");
        // There is room for the library, but not for the model.
        const Run run =
            runProgram("sh", {"-c", R"(trap '' XFSZ; ulimit -f 2; "$KEYARC" convert blue.keyarc full/ball.obj)"});
        QCOMPARE(run.status, 1);
        QVERIFY(filesIn("full") == before);
    }

    void anExportThatStraysHasStatusThree()
    {
        // A float holds 100,000.003 only to the nearest 0.008.
        writeScene("far.keyarc", R"("nodes": [{"id": "a", "position": [0, 0, 0]}], "clips": [{"channels": [{"node": "a",
            "property": "position.x", "keys": [{"frame": 1, "value": 100000.003}, {"frame": 2, "value": 100001.003}]}]}])");
        const Run run = keyarcWith({"convert", "far.keyarc", "far.glb"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.errors, "far.glb: written, but it misses its tolerance");
        QCOMPARE(loadFile(folder.filePath("far.glb")).document.nodes.size(), 1);
        QCOMPARE(keyarcWith({"convert", "far.keyarc", "far.glb", "--tolerance", "0.1"}).status, 0);
    }

    void splinesAreAnOption()
    {
        writeScene("ease.keyarc", R"("nodes": [{"id": "a"}], "clips": [{"channels": [{"node": "a",
            "property": "position.x", "keys": [{"frame": 1, "value": 0}, {"frame": 9, "value": 1}]}]}])");
        QCOMPARE(keyarcWith({"convert", "ease.keyarc", "ease.gltf"}).status, 0);
        QVERIFY(!readBytes(folder.filePath("ease.gltf")).contains("CUBICSPLINE"));
        QCOMPARE(keyarcWith({"convert", "ease.keyarc", "ease.gltf", "--splines"}).status, 0);
        VERIFY_CONTAINS(readBytes(folder.filePath("ease.gltf")), "CUBICSPLINE");
    }
};

KEYARC_TEST(ConvertTest)
#include "ConvertTest.moc"
