#include "core/io/Files.h"
#include "tests/support/Checks.h"
#include "tests/support/NumberedVideo.h"
#include "tests/support/Samples.h"
#include "widgets/media/Reels.h"

#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

/// The decoding of references, without a window.
class FootageTest : public QObject {
    Q_OBJECT

    static Reel::Frame awaited(Reel& reel, int index)
    {
        Reel::Frame frame;
        const auto hasCome = [&] {
            frame = reel.footage() ? reel.frame(index, numberedSize) : frame;
            return frame.index == index || frame.lost || !reel.failure().isEmpty();
        };
        return QTest::qWaitFor(hasCome, 60'000) ? frame : Reel::Frame();
    }

    static QString refusalOf(const QString& link)
    try {
        Progress progress;
        return openFootage(link, progress)->times.damage;
    } catch (const Error& error) {
        return error.message();
    }

    QTemporaryDir m_folder;

private slots:
    void everyFrameIsTheRightOne_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("options");
        const QString h264 = "-c:v libx264 -pix_fmt yuv420p -g 40 ";
        QTest::newRow("B-frames") << "b.mp4" << h264;
        QTest::newRow("open groups") << "open.mp4" << h264 + "-x264-params open-gop=1";
        QTest::newRow("a varying rate") << "phone.mov"
                                        << h264
                + "-vf settb=1/600,setpts=N*20+7*sin(N) -enc_time_base 1/600 -fps_mode passthrough";
        QTest::newRow("a late start") << "late.mp4" << h264 + "-output_ts_offset 7.3";
        QTest::newRow("Matroska") << "m.mkv" << h264;
        QTest::newRow("WebM") << "w.webm" << "-g 40 -cpu-used 8 -deadline realtime";
        QTest::newRow("a camcorder's") << "c.mts" << h264;
        QTest::newRow("AVI with B-frames") << "x.avi" << "-c:v mpeg4 -bf 2 -g 40 -q:v 3";
        QTest::newRow("H.264 in AVI") << "h.avi" << h264;
        QTest::newRow("MPEG-2") << "d.mpg" << "-c:v mpeg2video -bf 2 -q:v 3";
        QTest::newRow("ProRes") << "p.mov" << "-c:v prores";
        QTest::newRow("GIF") << "g.gif" << "";
        QTest::newRow("an awkward name") << "-é: 100%d #1?.MP4" << h264;
    }

    void everyFrameIsTheRightOne()
    {
        QFETCH(QString, name);
        QFETCH(QString, options);
        writeNumberedVideo(m_folder.filePath(name), 130, "30000/1001", options);
        Progress progress;
        const auto footage = openFootage(m_folder.filePath(name), progress);
        QCOMPARE(footage->times.count(), 130);
        QCOMPARE(footage->times.damage, QString());
        for (const auto& [first, last] : {std::pair(0, 129), {39, 42}, {78, 78}, {100, 101}, {129, 129}}) {
            QList<int> seen;
            const auto take = [&](int index, const PackedFrame& frame) {
                seen << (frame.bytes() > 0 && numberIn(frame.unpacked(numberedSize)) == index ? index : -1);
            };
            decodeFrames(*footage, first, last, {take, [] { return true; }});
            QList<int> wanted(last - first + 1);
            std::iota(wanted.begin(), wanted.end(), first);
            QCOMPARE(seen, wanted);
        }
    }

    void aVideoThatWasTrimmedBeginsAtTheCut()
    {
        writeNumberedVideo(m_folder.filePath("whole.mp4"), 90, "30", "-pix_fmt yuv420p -g 40");
        QProcess::execute("ffmpeg",
                          {"-v", "error", "-ss", "0.5", "-i", m_folder.filePath("whole.mp4"), "-c", "copy",
                           m_folder.filePath("cut.mp4")});
        Reel reel(m_folder.filePath("cut.mp4"), referenceBudget, [] {});
        QCOMPARE(numberIn(awaited(reel, 60).image), 75);
        QCOMPARE(numberIn(awaited(reel, 0).image), 15);
        QCOMPARE(reel.footage()->times.count(), 75);
    }

    void coloursAndShapesAreAPlayers_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QSize>("size");
        const QString to709 = "-pix_fmt yuv420p -vf scale=%1:out_color_matrix=bt709";
        QTest::newRow("BT.601") << "-pix_fmt yuv420p" << numberedSize;
        QTest::newRow("BT.709") << to709.arg("320:180") + " -colorspace bt709" << numberedSize;
        QTest::newRow("HD without tags") << to709.arg("1280:720") + ",setparams=colorspace=unknown" << QSize(1280, 720);
        QTest::newRow("full range") << "-pix_fmt yuvj420p" << numberedSize;
        QTest::newRow("BT.709, full range")
            << "-pix_fmt yuvj420p -vf scale=out_color_matrix=bt709:out_range=pc -colorspace bt709" << numberedSize;
        QTest::newRow("ten bits") << "-pix_fmt yuv422p10le -vf scale=out_color_matrix=bt709 -colorspace bt709"
                                  << numberedSize;
        QTest::newRow("4K") << to709.arg("3840:2160") + " -colorspace bt709" << QSize(1920, 1080);
        QTest::newRow("wide pixels") << "-pix_fmt yuv420p -vf scale=160:180,setsar=2" << numberedSize;
    }

    void coloursAndShapesAreAPlayers()
    {
        QFETCH(QString, options);
        QFETCH(QSize, size);
        const QString path = m_folder.filePath(QTest::currentDataTag() + QString(".mp4"));
        writeNumberedVideo(path, 1, "24", options);
        Reel reel(path, referenceBudget, [] {});
        QCOMPARE(awaited(reel, 0).index, 0);
        const QImage image = reel.frame(0, {4000, 4000}).image;
        QCOMPARE(image.size(), size);
        const QColor patch = image.pixelColor(size.width() / 4, size.height() * 3 / 4);
        COMPARE_NEAR(Vec3(patch.red(), patch.green(), patch.blue()), Vec3(230, 60, 40), 6);
    }

    void memoryStaysWithinTheBudget()
    {
        constexpr qint64 budget = 60'000; // About twenty frames.
        writeNumberedVideo(m_folder.filePath("long.mp4"), 300, "30", "-pix_fmt yuv420p -g 30");
        Reel reel(m_folder.filePath("long.mp4"), budget, [] {});
        for (const int index : {0, 1, 2, 150, 149, 148, 299, 20, 45, 70}) {
            QCOMPARE(numberIn(awaited(reel, index).image), index);
            QVERIFY(reel.bytes() > 0 && reel.bytes() <= budget);
        }
    }

    void aStepBackFarFromAKeyFrameComesOnASlowMachine()
    {
        writeNumberedVideo(m_folder.filePath("group.mp4"), 200, "30", "-pix_fmt yuv420p -g 250 -sc_threshold 0");
        QVERIFY(QDir(m_folder.path()).mkpath("slow"));
        const QString wrapper = m_folder.filePath("slow/ffmpeg");
        writeBytes(wrapper,
                   "#!/bin/sh\nsleep 0.3\nexec " + QStandardPaths::findExecutable("ffmpeg").toUtf8() + " \"$@\"\n");
        QVERIFY(QFile::setPermissions(wrapper, QFile::ReadOwner | QFile::ExeOwner));
        const auto putBack = qScopeGuard([before = qgetenv("PATH")] { qputenv("PATH", before); });
        qputenv("PATH", m_folder.filePath("slow:").toUtf8() + qgetenv("PATH"));

        Reel reel(m_folder.filePath("group.mp4"), referenceBudget, [] {});
        QTRY_VERIFY_WITH_TIMEOUT(reel.footage(), 60'000);
        (void)reel.frame(151, numberedSize);
        QCOMPARE(numberIn(awaited(reel, 150).image), 150);
    }

    void whatCannotBeShownIsNamedWithItsCause()
    {
        const auto path = [&](const QString& name) { return m_folder.filePath(name); };
        writeNumberedVideo(path("plain.mp4"), 60, "30", "-pix_fmt yuv420p");
        writeNumberedVideo(path("web.mp4"), 60, "30", "-pix_fmt yuv420p -movflags +faststart");
        writeBytes(path("no index.mp4"), readBytes(path("plain.mp4")).left(3000));
        writeBytes(path("cut short.mp4"), readBytes(path("web.mp4")).chopped(2000));
        writeBytes(path("list.mp4"), "ffconcat version 1.0\nfile plain.mp4\n");
        writeBytes(path("empty.mp4"), {});
        QProcess::execute("ffmpeg", {"-v", "error", "-f", "lavfi", "-i", "sine=d=1", path("song.mp4")});
        VERIFY_CONTAINS(refusalOf(path("gone.mp4")), "gone.mp4: it is missing");
        VERIFY_CONTAINS(refusalOf(path("no index.mp4")), "no index.mp4: it is damaged");
        VERIFY_CONTAINS(refusalOf(path("cut short.mp4")), "cut short.mp4: it is damaged, and only");
        VERIFY_CONTAINS(refusalOf(path("list.mp4")), "is not a video");
        VERIFY_CONTAINS(refusalOf(path("empty.mp4")), "is not a video");
        VERIFY_CONTAINS(refusalOf(path("song.mp4")), "no pictures");
    }

    void picturesPlayByTheirNumbers()
    {
        const QDir folder(m_folder.filePath("take 2"));
        QVERIFY(folder.mkpath("."));
        for (const int number : {8, 10, 12, 100}) {
            QVERIFY(numberedPicture(number).save(folder.filePath(QString("v2 (a)_%1.png").arg(number))));
        }
        writeBytes(folder.filePath("v2 (a)_101.png"), "not a picture");
        writeBytes(folder.filePath("Thumbs.db"), "x");
        const QString link = sequenceOf(folder.filePath("v2 (a)_10.png"));
        QCOMPARE(link, folder.filePath("v2 (a)_##.png"));
        for (const QString& either : {link, folder.path()}) {
            Reel reel(either, referenceBudget, [] {});
            QCOMPARE(numberIn(awaited(reel, 3).image), 100);
            QCOMPARE(numberIn(awaited(reel, 0).image), 8);
            QVERIFY(awaited(reel, 4).lost);
            QCOMPARE(reel.footage()->times.starts[3], either == link ? 92 : 3);
        }
    }
};

KEYARC_TEST(FootageTest)
#include "FootageTest.moc"
