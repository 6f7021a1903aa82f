#include "tests/app/Running.h"
#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

using namespace keyarc;
using namespace keyarc::test;

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        writeBytes(folder.filePath("arm.gltf"), skinnedArm().file());
        saveFile(
            sceneOf(staged(
                R"({"id": "a", "type": "rectangle", "size": [4, 4, 1], "color": [0.9, 0.3, 0.1]}, {"id": "b", "type": "cube", "position": [0, 3.5, 0]})",
                steady("b", "position.x", 0.4) + ',' + steady("b", "rotation.z", 50),
                R"("fps": "30000/1001", "pictureWidth": 81, "pictureHeight": 61,)")),
            folder.filePath("shot.keyarc"));
    }

    void aConvertedFileSamplesInTheOrderGiven()
    {
        QCOMPARE(keyarcWith({"convert", "arm.gltf", "arm.keyarc"}).status, 0);
        const auto lines = keyarcWith({"sample", "arm.keyarc", "--seconds=1,-1:0:0.5", "--bounds", "--vertices", "Arm"})
                               .output.trimmed()
                               .split('\n');
        QCOMPARE(lines.size(), 4);
        const QJsonDocument bent = QJsonDocument::fromJson(lines[0]);
        QCOMPARE(bent["frame"].toDouble(), 24.0);
        COMPARE_NEAR(bent["nodes"]["Hand"][12].toDouble(), -2, 1e-6);
        COMPARE_NEAR(bent["bounds"]["max"][1].toDouble(), 2.5, 1e-6);
        QCOMPARE(bent["vertices"].toArray().size(), 6);
        QCOMPARE(QJsonDocument::fromJson(lines[2])["frame"].toDouble(), -12.0);
    }

    void anExportReportsAndInfoSummarises()
    {
        const QString scene = sourcePath("tests/data/version1.keyarc");
        const Run exported = runProgram(
            "env", {"-u", "DISPLAY", keyarcProgram(), "convert", scene, "walk.GLB", "--clip", "1", "--in-place"});
        QCOMPARE(exported.status, 3); // Part of the skin is bound to the world, and cannot stay in place with the rest.
        for (const char* part : {"Worst joint error", "Worst vertex error", "“foot”", "Seam gap", "Not carried"}) {
            VERIFY_CONTAINS(exported.output, part);
        }
        const Run info = keyarcWith({"info", "walk.GLB"});
        VERIFY_CONTAINS(info.output, "30000/1001 fps\nClip 0   “Walk”: frames 0 to 16");
        VERIFY_CONTAINS(info.output, "3 pictures"); // The SVG among them.
        VERIFY_CONTAINS(keyarcWith({"convert", "arm.gltf", "arm.obj", "--frame", "24"}).output, "frame 24, 1 object");
        QCOMPARE(keyarcWith({"convert", "arm.gltf", "arm.glb", "--tolerance", "0"}).status, 2);
    }

    void aRenderIsNumberedByFrame()
    {
        QCOMPARE(keyarcWith({"render", "arm.gltf", "f###.png", "--frames=-1,24", "--size", "64x48"}).status, 0);
        const QImage first(folder.filePath("f-001.png"));
        QCOMPARE(first.size(), QSize(64, 48));
        QVERIFY(first.pixel(32, 24) != first.pixel(0, 0));
        QVERIFY(QImage(folder.filePath("f024.png")) != first);
        QCOMPARE(
            keyarcWith({"render", "arm.gltf", "ink.png", "--frames=0", "--size", "64x48", "--shading", "silhouette"})
                .status,
            0);
        QCOMPARE(QImage(folder.filePath("ink.png")).pixel(32, 24), qRgb(235, 235, 235));
    }

    void aFarmCanSplitAShot_data()
    {
        QTest::addColumn<QString>("blur");
        QTest::newRow("exact") << "exact";
        QTest::newRow("velocity") << "velocity";
    }

    void aFarmCanSplitAShot()
    {
        QFETCH(QString, blur);
        QCOMPARE(
            keyarcWith({"render", "shot.keyarc", blur + "-whole#.png", "--blur", blur, "--ghosts", "--frames", "1:6"})
                .status,
            0);
        QCOMPARE(runProgram("parallel",
                            {"--will-cite", "-q", "-j2", keyarcProgram(), "render", "shot.keyarc", blur + "-part#.png",
                             "--blur", blur, "--ghosts", "--frames", "{}", ":::", "6", "1:5:2", "4,2"})
                     .status,
                 0);
        for (int frame = 1; frame <= 6; ++frame) {
            const QString name = folder.filePath(blur + "-%1%2.png");
            QCOMPARE(readBytes(name.arg("part").arg(frame)), readBytes(name.arg("whole").arg(frame)));
        }
    }

    void aVideoKeepsItsFramesRateAndColours()
    {
        for (const auto& [name, size] : {std::pair("v: -1%d.MP4", QSize(82, 62)), std::pair("v.gif", QSize(81, 61))}) {
            QCOMPARE(keyarcWith({"render", "shot.keyarc", name, "--antialiasing", "1"}).status, 0);
            const std::vector<QImage> frames = framesOfVideo(folder.filePath(name), size);
            QCOMPARE(frames.size(), 11);
            const QColor color = frames.back().pixelColor(40, 32);
            COMPARE_NEAR(Vec3(color.red(), color.green(), color.blue()), Vec3(229.5, 76.5, 25.5), 4);
        }
        VERIFY_CONTAINS(runProgram("ffprobe", {"-show_streams", folder.filePath("v: -1%d.MP4")}).output,
                        "r_frame_rate=30000/1001");
    }

    void aFailedRenderLeavesTheOldFile_data()
    {
        QTest::addColumn<QString>("output");
        QTest::addColumn<QString>("setting"); // For the shell. An empty ffmpeg is not installed.
        QTest::addColumn<QByteArray>("ffmpeg");
        QTest::addColumn<QString>("cause");
        const QString ownPath = "PATH=$PWD/bin";
        QTest::newRow("no ffmpeg") << "old.mp4" << ownPath << QByteArray() << "needs the ffmpeg program";
        QTest::newRow("fails at once") << "old.gif" << ownPath << QByteArray("echo Unknown encoder >&2; exit 1")
                                       << "Unknown encoder";
        QTest::newRow("fails at the end")
            << "old.mp4" << ownPath << QByteArray("/bin/cat > movie; exit 3") << "status 3";
        QTest::newRow("writes nothing") << "old.mp4" << ownPath << QByteArray("/bin/cat > /dev/null")
                                        << "did not finish";
        QTest::newRow("full disk") << "old.mp4" << ownPath
                                   << QByteArray("/bin/cat > movie; echo No space left on device >&2")
                                   << "No space left";
        // A limit on the size of files makes writes fail as a full disk does.
        const QString noRoom = "trap '' XFSZ; ulimit -f 0; export MESA_SHADER_CACHE_DISABLE=true";
        QTest::newRow("no room for a video") << "old.mp4" << noRoom << QByteArray() << "File too large";
        QTest::newRow("no room for a picture") << "old.png" << noRoom << QByteArray() << "cannot be written";
    }

    void aFailedRenderLeavesTheOldFile()
    {
        QFETCH(QString, output);
        QFETCH(QString, setting);
        QFETCH(QByteArray, ffmpeg);
        QFETCH(QString, cause);
        if (setting.contains("ulimit") && qEnvironmentVariable("QT_QPA_PLATFORM") == "wayland") {
            QSKIP("Wayland shares its buffers as files, which the limit forbids too");
        }
        QDir(folder.path()).mkdir("bin");
        QFile::remove(folder.filePath("bin/ffmpeg"));
        if (!ffmpeg.isEmpty()) {
            writeBytes(folder.filePath("bin/ffmpeg"), "#!/bin/sh\n" + ffmpeg);
            QFile::setPermissions(folder.filePath("bin/ffmpeg"), QFile::ReadOwner | QFile::ExeOwner);
        }
        writeBytes(folder.filePath(output), "before");
        const Run run =
            runProgram("sh", {"-c", setting + "; exec \"$KEYARC\" render shot.keyarc --frames 2 " + output});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, output + ": ");
        VERIFY_CONTAINS(run.errors, cause);
        QCOMPARE(readBytes(folder.filePath(output)), "before");
        QCOMPARE(QDir(folder.path()).entryList({output + '*'}).size(), 1);
    }

    void failuresHaveAStatusAndACause_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no times") << "sample arm.gltf" << 2 << "--frames";
        QTest::newRow("bad times") << "sample arm.gltf --frames 5:1" << 2 << "5:1";
        QTest::newRow("endless times") << "sample arm.gltf --frames 0:1:1e-12" << 2 << "limit";
        QTest::newRow("bad size") << "render arm.gltf a.png --size 0x9" << 2 << "0x9";
        QTest::newRow("bad blur") << "render arm.gltf a.png --blur lots" << 2 << "lots";
        QTest::newRow("bad shading") << "render arm.gltf a.png --shading toon" << 2 << "silhouette";
        QTest::newRow("no samples") << "render arm.gltf a.png --samples 0" << 2 << "--samples";
        QTest::newRow("endless segments") << "render arm.gltf a.png --segments 99999999999" << 2 << "--segments";
        QTest::newRow("odd antialiasing") << "render arm.gltf a.png --antialiasing 5" << 2 << "power of two";
        QTest::newRow("clear video") << "render arm.gltf a.mp4 --transparent" << 2 << "transparent";
        QTest::newRow("other format") << "render arm.gltf a.avi" << 2 << "a.avi";
        QTest::newRow("not a camera") << "render arm.gltf a.png --camera Hand" << 1 << "not a camera";
        QTest::newRow("no ghost") << "render arm.gltf a.png --ghosts-of Leg" << 1 << "Leg";
        QTest::newRow("no file") << "convert gone.bvh out.keyarc" << 1 << "gone.bvh";
        QTest::newRow("no clip") << "sample arm.gltf --frames 0 --clip 3" << 1 << "clip 3";
        QTest::newRow("no node") << "sample arm.gltf --frames 0 --vertices Leg" << 1 << "Leg";
    }

    void failuresHaveAStatusAndACause()
    {
        QFETCH(QString, command);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Run run = keyarcWith(command.split(' '));
        QCOMPARE(run.status, status);
        VERIFY_CONTAINS(run.errors.section('\n', 0, 0), cause);
    }
};

KEYARC_TEST(CommandLineTest)
#include "CommandLineTest.moc"
