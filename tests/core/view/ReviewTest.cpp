#include "core/base/Error.h"
#include "core/edit/clips/Timing.h"
#include "core/io/scene/SceneFile.h"
#include "core/scene/Units.h"
#include "core/view/Drawings.h"
#include "core/view/Follower.h"
#include "core/view/References.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

/// What shows on a frame, of drawings and references; and the path of a view that follows.
class ReviewTest : public QObject {
    Q_OBJECT

    static Document drawn()
    {
        return sceneOf(R"("clips": [{"strokes": [
            {"frame": 2, "points": [1, 0, 0], "text": "arc", "span": "clip"}, {"frame": 2, "points": [1, 0, 0], "text": "a", "span": "held"},
            {"frame": 5, "points": [1, 0, 0], "text": "note", "inPicture": true}, {"frame": 9, "points": [0, 0, 0], "text": "b", "span": "held"}]}])");
    }

private slots:
    void theStrokesOnAFrame_data()
    {
        QTest::addColumn<double>("frame");
        QTest::addColumn<int>("skins");
        QTest::addColumn<QString>("expected");
        QTest::newRow("before any") << 0.0 << 0 << "arc";
        QTest::newRow("a note ends no hold") << 4.75 << 0 << "arc a note";
        QTest::newRow("after the note") << 6.0 << 0 << "arc a";
        QTest::newRow("the next hold") << 30.0 << 0 << "arc b";
        QTest::newRow("a skin each side") << 6.0 << 1 << "note-1 b1 arc a";
        QTest::newRow("two before") << 9.0 << 2 << "note-1 a-2 arc b";
    }

    void theStrokesOnAFrame()
    {
        QFETCH(double, frame);
        QFETCH(int, skins);
        const Document document = drawn();
        QStringList seen;
        for (const ShownStroke& shown : strokesAt(document.clips[0]->drawings, frame, skins)) {
            seen << shown.stroke->text + (shown.skin == 0 ? "" : QString::number(shown.skin));
        }
        QTEST(seen.join(' '), "expected");
    }

    void drawingsKeepTheirTimeAndPlace()
    {
        Document document = drawn();
        setFrameRate(document, 2.88, true, true);
        convertUnit(document, 0.01);
        const Drawings& drawings = document.clips[0]->drawings;
        QCOMPARE(drawings.at(0)->front().points[0].x(), 100);
        QCOMPARE(drawings.at(1)->size(), 2);
        QCOMPARE(drawings.at(1)->front().points[0].x(), 1);
    }

    void theFrameOfAVideo_data()
    {
        QTest::addColumn<double>("rate");
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<double>("frame");
        QTest::addColumn<int>("index");
        QTest::newRow("23.976 does not lag") << 24000.0 / 1001 << QByteArray() << 11.0 << 10;
        QTest::newRow("60") << 60.0 << QByteArray() << 3.0 << 5;
        QTest::newRow("before it") << 24.0 << QByteArray(R"("start": 20)") << 3.0 << 0;
        QTest::newRow("after it") << 24.0 << QByteArray() << 500.0 << 99;
        QTest::newRow("half speed") << 24.0 << QByteArray(R"("start": -9, "speed": 0.5)") << 11.0 << 10;
        QTest::newRow("frozen") << 24.0 << QByteArray(R"("frame": 7)") << 11.0 << 6;
    }

    void theFrameOfAVideo()
    {
        QFETCH(double, rate);
        QFETCH(QByteArray, settings);
        QFETCH(double, frame);
        FootageTimes times{.inSeconds = true, .step = 1 / rate};
        for (int index = 0; index < 100; ++index) {
            times.starts.push_back(index / rate);
        }
        const Evaluator evaluator(
            sceneOf(R"("nodes": [{"id": "r", "type": "reference", "link": "a.mp4", "reference": {)" + settings + "}}]"),
            0);
        const Pose pose = evaluator.evaluate(frame);
        QTEST(footageFrame(pose, pose.nodes[0], evaluator.clip(), times), "index");
    }

    void aFollowerKeepsUpWithoutTheSway()
    {
        QByteArray sway;
        for (int frame = 0; frame <= 96; frame += 12) {
            sway += QString(R"(%1{"frame": %2, "value": %3})")
                        .arg(frame > 0 ? "," : "")
                        .arg(frame)
                        .arg(frame % 24 == 0 ? 0.1 : -0.1)
                        .toUtf8();
        }
        const Document document = sceneOf(
            R"("nodes": [{"id": "root", "type": "joint"}, {"id": "hips", "type": "joint", "parent": "root", "position": [0, 1, 0]}],
            "clips": [{"start": 0, "end": 96, "channels": [{"node": "hips", "property": "position.x", "keys": [)"
            + sway + "]}," + steady("hips", "position.z", 0.05) + "]}]");
        Follower follower(std::make_shared<Evaluator>(document, 0), std::array{idOf(document, "root")});
        for (const double frame : {0.0, 3.5, 48.0, 60.0, 96.0}) {
            COMPARE_NEAR(follower.at(frame).tail<2>(), Vec2(0, 0.05 * frame), 1e-6);
        }
        QVERIFY(std::abs(follower.at(48).x()) < 0.04 && std::abs(follower.at(60).x()) < 0.04);
    }

    void aBadSoundOrStrokeIsRefusedByName_data()
    {
        QTest::addColumn<QByteArray>("clip");
        QTest::addColumn<QString>("cause");
        QTest::newRow("trims crossed") << QByteArray(R"("sounds": [{"sound": 0, "from": 2, "to": 1}])")
                                       << "must come after";
        QTest::newRow("too loud") << QByteArray(R"("sounds": [{"sound": 0, "volume": 100}])") << "volume";
        QTest::newRow("no points") << QByteArray(R"("strokes": [{"frame": 1, "points": []}])") << "points";
        QTest::newRow("pressures") << QByteArray(
            R"("strokes": [{"frame": 1, "points": [0, 0, 0], "pressures": [1, 1]}])")
                                   << "pressures";
    }

    void aBadSoundOrStrokeIsRefusedByName()
    {
        QFETCH(QByteArray, clip);
        QFETCH(QString, cause);
        try {
            (void)readScene(R"({"sounds": [{"data": "AAAA"}], "clips": [{)" + clip + "}]}");
            QFAIL("It was read");
        } catch (const Error& error) {
            VERIFY_CONTAINS(error.message(), cause);
        }
    }
};

KEYARC_TEST(ReviewTest)
#include "ReviewTest.moc"
