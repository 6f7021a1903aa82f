#include "tests/app/Running.h"
#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QStandardPaths>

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
                       + " \"$@\" || exit\n" + (whole ? "" : "truncate -s -10 movie\n"));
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
