#include "tests/app/Running.h"
#include "tests/support/NumberedVideo.h"
#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>
#include <csignal>
#include <unistd.h>

using namespace keyarc;
using namespace keyarc::test;

/// What `keyarc render` puts in a video, and when it keeps one.
class VideoTest : public QObject {
    Q_OBJECT

    /// Renders a sliding card, in a clip with these members. `setting` is for the shell.
    static Run render(double fps, const QByteArray& clip, const QString& arguments, const QString& setting = "true")
    {
        writeBytes(folder.filePath("slide.keyarc"),
                   R"({"fps": )" + QByteArray::number(fps)
                       + R"(, "nodes": [{"id": "a", "type": "rectangle"}], "clips": [{)" + clip + R"(, "channels": [)"
                       + steady("a", "position.x", 0.1) + "]}]}");
        return runProgram(
            "sh",
            {"-c", setting + R"(; exec "$KEYARC" render slide.keyarc --size 32x32 --antialiasing 1 )" + arguments});
    }

private slots:
    void coloursAreTaggedAndComeBack_data()
    {
        QTest::addColumn<QString>("output");
        for (const char* output : {"tags.mp4", "tags.webm", "tags.mov"}) {
            QTest::newRow(output) << output;
        }
    }

    void coloursAreTaggedAndComeBack()
    {
        QFETCH(QString, output);
        writeBytes(folder.filePath("tint.keyarc"), R"({"background": [0.9, 0.2, 0.4]})");
        QCOMPARE(
            keyarcWith({"render", "tint.keyarc", output, "--size=64x64", "--frames=1:2", "--antialiasing=1"}).status,
            0);
        for (const QString section : {"stream", "frame"}) {
            const Run probe = runProgram("ffprobe",
                                         {"-v", "error", "-of", "csv=p=0", "-show_entries",
                                          section + "=color_space,color_transfer,color_primaries", output});
            QCOMPARE(probe.output.split('\n').front().count("bt709"), 2);
            VERIFY_CONTAINS(QString(probe.output), "iec61966-2-1");
        }
        const QColor seen = framesOfVideo(folder.filePath(output), {64, 64}).at(0).pixelColor(32, 32);
        COMPARE_NEAR(Vec3(seen.red(), seen.green(), seen.blue()), Vec3(230, 51, 102), 4);
    }

    void aBetterQualityIsLarger_data() { coloursAreTaggedAndComeBack_data(); }

    void aBetterQualityIsLarger()
    {
        QFETCH(QString, output);
        const auto bytesAt = [&](const QString& quality) {
            const Run run =
                render(24, R"("start": 1, "end": 6)", output + " --size 160x90 --burn-in --quality " + quality);
            return run.status == 0 ? QFileInfo(folder.filePath(output)).size() : -1;
        };
        const qint64 low = bytesAt("low");
        QVERIFY(low > 0 && bytesAt("best") > low * 5 / 4);
    }

    void transparentEdgesKeepTheirColour()
    {
        writeBytes(folder.filePath("disc.keyarc"),
                   R"({"space": "2d", "nodes": [{"id": "a", "type": "ellipse", "color": [1, 0.2, 0]}]})");
        QCOMPARE(
            keyarcWith({"render", "disc.keyarc", "disc.webm", "--size=63x63", "--frames=1", "--transparent"}).status,
            0);
        const QByteArray pixels = runProgram("ffmpeg",
                                             {"-v", "error", "-c:v", "libvpx-vp9", "-i", "disc.webm", "-pix_fmt",
                                              "rgba", "-f", "rawvideo", "-"})
                                      .output;
        int edges = 0;
        for (qsizetype at = 0; at < pixels.size(); at += 4) {
            if (const auto alpha = uchar(pixels[at + 3]); alpha > 40 && alpha < 220) {
                QVERIFY(uchar(pixels[at]) > 235 && uchar(pixels[at + 1]) < 70);
                ++edges;
            }
        }
        QVERIFY(edges > 30);
    }

    void aSheetHasAStepAPivotAndNoPictureTwice()
    {
        writeBytes(folder.filePath("hop.keyarc"),
                   R"({"space": "2d", "nodes": [{"id": "a", "type": "rectangle"},
            {"id": "c", "type": "camera", "projection": "orthographic", "height": 10, "position": [0, 0, 5]}],
            "clips": [{"start": 0, "end": 4, "channels": [)"
                       + steady("a", "position.x", 1) + "]}]}");
        QCOMPARE(keyarcWith({"render", "hop.keyarc", "hop.png", "--size=100x100", "--sheet", "--transparent",
                             "--step=2", "--pivot=a"})
                     .status,
                 0);
        const QJsonArray frames = QJsonDocument::fromJson(readBytes(folder.filePath("hop.json")))["frames"].toArray();
        QCOMPARE(frames.size(), 3);
        QCOMPARE(QImage(folder.filePath("hop.png")).size(), QSize(10, 10));
        for (int index = 0; index < 3; ++index) {
            QCOMPARE(frames[index][u"duration"].toInt(), (std::array{83, 84, 41}[index]));
            QCOMPARE(frames[index][u"spriteSourceSize"][u"x"].toInt(), 45 + 20 * index);
            COMPARE_NEAR(frames[index][u"pivot"][u"x"].toDouble(), 0.5 + 0.2 * index, 1e-9);
        }
    }

    void aPlayblastHasWhatARenderLeavesOut()
    {
        QVERIFY(numberedPicture(5).save(folder.filePath("board.png")));
        writeBytes(
            folder.filePath("noted.keyarc"),
            R"({"nodes": [{"id": "c", "type": "camera", "position": [0, 90, 0]}, {"id": "r", "type": "reference", "link": "board.png",
            "reference": {"place": "behind"}}], "clips": [{"strokes": [{"frame": 1, "points": [0.5, -0.25, 0], "inPicture": true, "width": 40}]}]})");
        for (const bool playblast : {false, true}) {
            QCOMPARE(keyarcWith(QStringList{"render", "noted.keyarc", "noted.png", "--size=320x180", "--frames=1"}
                                + (playblast ? QStringList{"--playblast", "--references"} : QStringList()))
                         .status,
                     0);
            const QImage picture(folder.filePath("noted.png"));
            QCOMPARE(numberIn(picture), playblast ? 5 : 0);
            QCOMPARE(picture.pixelColor(250, 135) == QColor(255, 64, 64), playblast);
        }
    }

    void aStepHoldsFramesInAVideo()
    {
        QCOMPARE(render(24, R"("start": 1, "end": 5)", "twos.mov --step 2 --repeat 2").status, 0);
        const std::vector<QImage> frames = framesOfVideo(folder.filePath("twos.mov"), {32, 32});
        QCOMPARE(frames.size(), 10);
        QVERIFY(frames[0] == frames[1] && frames[1] != frames[2] && frames[5] == frames[0] && frames[7] == frames[2]);
    }

    void aSoundThatCannotBeReadStopsTheRender()
    {
        writeBytes(folder.filePath("noise.keyarc"),
                   R"({"sounds": [{"name": "a.wav", "data": "AAAA"}], "clips": [{"sound": 0, "end": 2}]})");
        const Run run = keyarcWith({"render", "noise.keyarc", "noise.mp4", "--size=32x32"});
        QVERIFY(run.status == 1 && run.errors.contains("a.wav") && !QFile::exists(folder.filePath("noise.mp4")));
        QCOMPARE(keyarcWith({"render", "noise.keyarc", "noise.mp4", "--size=32x32", "--no-sound"}).status, 0);
    }

    void anInterruptionLeavesNothing_data()
    {
        QTest::addColumn<int>("number");
        QTest::newRow("Ctrl+C") << SIGINT;
        QTest::newRow("killed") << SIGKILL;
    }

    void anInterruptionLeavesNothing()
    {
        QFETCH(int, number);
        const QTemporaryDir empty;
        writeBytes(folder.filePath("long.keyarc"), R"({"clips": [{"start": 1, "end": 900000}]})");
        QProcess keyarc;
        keyarc.setChildProcessModifier([] {
            setsid();
            (void)std::signal(SIGINT, SIG_DFL); // A job in the background inherits it ignored.
        });
        keyarc.start("env",
                     {"TMPDIR=" + empty.path(), "XDG_RUNTIME_DIR=" + folder.path(), keyarcProgram(), "render",
                      folder.filePath("long.keyarc"), empty.filePath("long.mp4"), "--size=32x32"});
        QVERIFY(keyarc.waitForStarted());
        const QString group = QString::number(keyarc.processId());
        QTRY_COMPARE_WITH_TIMEOUT(runProgram("pgrep", {"-g", group, "ffmpeg"}).status, 0, 60'000);
        kill(-pid_t(keyarc.processId()), number);
        QVERIFY(keyarc.waitForFinished());
        QCOMPARE(QDir(empty.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot), QStringList());
    }

    void aCycleShowsItsSeamOnce_data()
    {
        QTest::addColumn<QByteArray>("clip");
        QTest::addColumn<QString>("option");
        QTest::addColumn<int>("frames");
        QTest::newRow("no cycle") << QByteArray(R"("start": 1, "end": 4)") << "" << 4;
        QTest::newRow("cycle") << QByteArray(R"("start": 1, "end": 4, "cycle": {})") << "" << 3;
        QTest::newRow("seam between frames") << QByteArray(R"("start": 1, "end": 4.5, "cycle": {})") << "" << 4;
        QTest::newRow("seam asked for") << QByteArray(R"("start": 1, "end": 4, "cycle": {})") << " --frames 1:4" << 4;
    }

    void aCycleShowsItsSeamOnce()
    {
        QFETCH(QByteArray, clip);
        QFETCH(QString, option);
        QFETCH(int, frames);
        QCOMPARE(render(24, clip, "seam.gif" + option).status, 0);
        QCOMPARE(framesOfVideo(folder.filePath("seam.gif"), {32, 32}).size(), frames);
    }

    void aFlatColourInAGifIsNotSpeckled()
    {
        // The gradient fills the palette with colours that are close to the background's.
        writeBytes(folder.filePath("flat.svg"), R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">
            <linearGradient id="g"><stop stop-color="#707070"/><stop offset="1" stop-color="#909090"/></linearGradient>
            <rect width="64" height="64" fill="#808080"/><rect width="64" height="16" fill="url(#g)"/></svg>)svg");
        QCOMPARE(keyarcWith({"render", "flat.svg", "flat.gif", "--size=64x64", "--frames=1:2"}).status, 0);
        const QImage shown = framesOfVideo(folder.filePath("flat.gif"), {64, 64}).at(0);
        for (int pixel = 0; pixel < 64; ++pixel) {
            QCOMPARE(shown.pixel(24 + pixel % 8, 32 + pixel / 8), qRgb(128, 128, 128));
        }
    }

    void aGifLastsAsLongAsItsFrames_data()
    {
        QTest::addColumn<double>("fps");
        QTest::addColumn<int>("frames");
        QTest::addColumn<int>("shown");
        QTest::newRow("50 fps") << 50.0 << 10 << 10;
        QTest::newRow("60 fps") << 60.0 << 18 << 9;
        QTest::newRow("120 fps") << 120.0 << 36 << 12;
        QTest::newRow("frames left over") << 100.0 << 15 << 7;
    }

    void aGifLastsAsLongAsItsFrames()
    {
        QFETCH(double, fps);
        QFETCH(int, frames);
        QFETCH(int, shown);
        QCOMPARE(render(fps, R"("start": 1, "end": )" + QByteArray::number(frames), "fast.gif").status, 0);
        const QByteArrayList delays =
            runProgram("ffprobe", {"-v", "error", "-show_entries", "packet=duration", "-of", "csv=p=0", "fast.gif"})
                .output.simplified()
                .split(' ');
        double hundredths = 0;
        for (const QByteArray& delay : delays) {
            QVERIFY(delay.toInt() >= 2); // Viewers take anything shorter for a tenth of a second.
            hundredths += delay.toInt();
        }
        COMPARE_NEAR(hundredths, 100 * frames / fps, 1.01);
        QCOMPARE(delays.size(), shown);
    }

    void aVideoIsKeptIfItIsWholeWhateverFfmpegSays_data()
    {
        QTest::addColumn<QString>("output");
        QTest::addColumn<bool>("whole");
        for (const char* output : {"said.mp4", "said.gif"}) {
            QTest::addRow("whole %s", output) << output << true;
            QTest::addRow("%s cut short", output) << output << false;
        }
    }

    void aVideoIsKeptIfItIsWholeWhateverFfmpegSays()
    {
        QFETCH(QString, output);
        QFETCH(bool, whole);
        QDir(folder.path()).mkdir("talkative");
        const QString wrapper = folder.filePath("talkative/ffmpeg");
        writeBytes(wrapper,
                   "#!/bin/sh\necho A remark >&2\n" + QStandardPaths::findExecutable("ffmpeg").toUtf8()
                       + " \"$@\" || exit\n" + (whole ? "" : "for last; do :; done; truncate -c -s 840 \"$last\"\n"));
        QVERIFY(QFile::setPermissions(wrapper, QFile::ReadOwner | QFile::ExeOwner));
        writeBytes(folder.filePath(output), "before");
        const Run run = render(24, R"("start": 1, "end": 3)", output, "PATH=$PWD/talkative:$PATH");
        QCOMPARE(run.status, whole ? 0 : 1);
        QCOMPARE(run.errors.contains("A remark"), !whole);
        QCOMPARE(readBytes(folder.filePath(output)) == "before", !whole);
        QCOMPARE(framesOfVideo(folder.filePath(output), {32, 32}).size(), whole ? 3 : 0);
    }
};

KEYARC_TEST(VideoTest)
#include "VideoTest.moc"
