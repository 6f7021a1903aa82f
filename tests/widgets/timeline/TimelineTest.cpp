#include "tests/support/WindowDriver.h"
#include "widgets/editor/Playback.h"
#include "widgets/timeline/Scrubber.h"

#include <QComboBox>
#include <QInputDialog>
#include <QLineEdit>
#include <QPushButton>
#include <ranges>

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QByteArray scene =
    R"("nodes": [{"id": "n"}], "clips": [{"start": 1, "end": 30, "channels": [{"node": "n", "property": "position.x",
    "keys": [{"frame": 1, "value": 0}, {"frame": 8, "value": 1}, {"frame": 20, "value": 0}]}]}])";

} // namespace

class TimelineTest : public WindowDriver {
    Q_OBJECT

private slots:
    void aCycleOnTheSpotIsMadeToTravel()
    {
        openScene(
            R"("nodes": [{"id": "a"}], "clips": [{"start": 0, "end": 24, "cycle": {"root": null, "stride": [0, 0, 0]}, "channels": [
            {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 6, "value": 0.1}]}]}])");
        select({"a"});
        useTool("cycle.rootMotion", {{"Root motion X", "2"}});
        COMPARE_NEAR(worldOf(document(), "a", 30).translation().x(), 2.6, 1e-9);
    }

    void aCycleShowsItsLength()
    {
        openScene(scene);
        const auto& label = find<QLabel>("Cycle length");
        QCOMPARE(label.text(), "");
        choose("cycle.inPlace");
        QCOMPARE(label.text(), "Cycle of 29");
        typeInto("End", "25");
        QCOMPARE(label.text(), "Cycle of 24");
        editor().history().setIndex(0);
        QCOMPARE(label.text(), "");
    }

    void theShutterShowsOnALongClip()
    {
        openScene(R"("clips": [{"start": 0, "end": 5000}])");
        typeInto("Frame", "2500");
        clickButton("view.blur");
        const auto bandWidth = [this] {
            const QImage picture = find<Scrubber>().grab().toImage();
            return std::ranges::count_if(std::views::iota(0, picture.width()), [&](int x) {
                return picture.pixelColor(x, picture.height() - 1) == colors::text;
            });
        };
        typeInto("Shutter angle", "180");
        QCOMPARE(bandWidth(), 7);
        typeInto("Shutter angle", "0");
        QCOMPARE(bandWidth(), 0);
    }

    void scrubbingAndSteppingAreNotEdits()
    {
        openScene(scene);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame) { return Vec2(scrubber.timeAxis().pixelOf(frame), 30); };
        drag(scrubber, {at(3), at(11.3)});
        QCOMPARE(editor().frame(), 11.0);
        press(Qt::Key_Right);
        QCOMPARE(editor().frame(), 12.0);
        clickButton("time.nextKey");
        QCOMPARE(editor().frame(), 20.0);
        press(Qt::Key_Comma);
        QCOMPARE(editor().frame(), 8.0);
        choose("time.subFrames");
        click(scrubber, at(11.3));
        QCOMPARE(editor().frame(), 11.3);
        QCOMPARE(undoSteps(), 0);
    }

    void playbackFollowsTheClock()
    {
        QCOMPARE(frameAfter(1, 2.9, 1, 10, true, false), std::optional(3.0));
        QCOMPARE(frameAfter(9, 1, 1, 10, true, false), std::optional(10.0));
        QCOMPARE(frameAfter(9, 22, 1, 10, true, false), std::optional(1.0));
        QCOMPARE(frameAfter(9, 1, 1, 10, true, true), std::optional(1.0));
        QVERIFY(!frameAfter(9, 2, 1, 10, false, false));
    }

    void playbackGoesOnDuringEditsAndStopsAtTheEnd()
    {
        openScene(scene);
        press(Qt::Key_Space);
        choose("add.cube");
        QVERIFY(editor().isPlaying());
        clickButton("time.loop");
        QTRY_VERIFY(!editor().isPlaying());
        QCOMPARE(editor().frame(), 30.0);
    }

    void aNewRateAsksWhatToKeep_data()
    {
        QTest::addColumn<QString>("answer");
        QTest::addColumn<double>("fps");
        QTest::addColumn<double>("frame");
        QTest::newRow("frames") << "Keep Frames" << 30000.0 / 1001 << 8.0;
        QTest::newRow("seconds") << "Keep Seconds" << 30000.0 / 1001 << 10000.0 / 1001;
        QTest::newRow("neither") << "Cancel" << 24.0 << 8.0;
    }

    void aNewRateAsksWhatToKeep()
    {
        QFETCH(QString, answer);
        QFETCH(double, fps);
        QFETCH(double, frame);
        openScene(scene);
        typeInto("End", "24*2");
        QCOMPARE(editor().clip().end, 48.0);
        auto& rate = find<QComboBox>("Frame rate");
        QTest::mouseClick(window().windowHandle(), Qt::LeftButton, {}, rate.mapTo(&window(), QPoint(20, 10)));
        rate.lineEdit()->selectAll();
        type("29.97");
        onDialog([answer](QWidget& dialog) {
            const auto buttons = dialog.findChildren<QPushButton*>();
            QTest::mouseClick(
                *std::ranges::find(buttons, answer, [](QPushButton* button) { return button->text().remove('&'); }),
                Qt::LeftButton);
        });
        press(Qt::Key_Return);
        QCOMPARE(document().fps, fps);
        QCOMPARE(framesOf(document())[1], frame);
    }

    void markersAndThePreviewRangeAreSetAndDragged()
    {
        openScene(scene);
        editor().setFrame(10);
        press(Qt::Key_M);
        press(Qt::Key_BracketLeft);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame, double y) { return Vec2(scrubber.timeAxis().pixelOf(frame) + 3, y); };
        drag(scrubber, {at(10, scrubber.height() - 6), at(14, scrubber.height() - 6)});
        QCOMPARE(editor().clip().markers.at(14).name, "Marker");
        drag(scrubber, {at(30, 8), at(12, 8)});
        QVERIFY(editor().clip().preview == FrameRange(10, 12));
        clickButton("time.loop");
        press(Qt::Key_Space);
        QTRY_VERIFY(!editor().isPlaying());
        QCOMPARE(editor().frame(), 12.0);
    }

    void timeIsInsertedAndRemovedAfterThePlayhead()
    {
        openScene(scene);
        editor().setFrame(5);
        press(Qt::Key_Equal);
        QCOMPARE(framesOf(document()), std::vector({1.0, 9.0, 21.0}));
        useTool("time.remove", {{"Frames", "6"}});
        QCOMPARE(framesOf(document()), std::vector({1.0, 15.0}));
        VERIFY_CONTAINS(message(), "with 1 key");
    }

    void aPoseIsCarriedAlongTheTimeline()
    {
        openScene(scene);
        select({"n"});
        editor().setFrame(8);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame) { return Vec2(scrubber.timeAxis().pixelOf(frame), 30); };
        drag(scrubber, {at(8), at(20), at(26)}, Qt::ShiftModifier);
        QVERIFY(xAt(document(), 20) == 0 && xAt(document(), 26) == 1);
        QCOMPARE(undoSteps(), 1);
    }

    void clipsAreAddedDuplicatedRenamedAndChosen()
    {
        openScene(scene);
        choose("clip.duplicate");
        QCOMPARE(editor().clip().channels.size(), 1);
        onDialog([](QWidget& dialog) {
            QTest::keyClicks(dialog.findChild<QLineEdit*>(), "Run");
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        choose("clip.rename");
        choose("clip.add");
        QVERIFY(editor().clipIndex() == 2 && editor().clip().channels.empty());
        QTest::keyClick(&find<QComboBox>("Clip"), Qt::Key_Up);
        QCOMPARE(editor().clip().name, "Run");
        QCOMPARE(undoSteps(), 3);
    }
};

KEYARC_TEST(TimelineTest)
#include "TimelineTest.moc"
