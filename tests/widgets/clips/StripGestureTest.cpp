#include "tests/support/Repertory.h"
#include "tests/support/WindowDriver.h"
#include "widgets/clips/StripView.h"

#include <QMimeData>

using namespace keyarc;
using namespace keyarc::test;

class StripGestureTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] StripView& strips() const { return find<StripView>(); }
    [[nodiscard]] const Strip& strip(int index, int track = 0) const { return editor().clip().strip({track, index}); }
    /// `height` is from 0 at the row's top to 1 at its bottom.
    [[nodiscard]] Vec2 at(double frame, int track = 0, double height = 0.7) const
    {
        return {strips().timeAxis().pixelOf(frame), strips().topOf(track) + height * StripView::rowHeight};
    }
    void pull(double from, double to, Qt::KeyboardModifiers modifiers = {}, double height = 0.7, int track = 0) const
    {
        drag(strips(), {at(from, track, height), at((from + to) / 2 + 9, track, height), at(to, track, height)},
             modifiers);
    }
    /// The gesture was one undo step, which takes it back whole.
    void verifyOneStep(const QString& label)
    {
        QCOMPARE(undoSteps(), 1);
        QCOMPARE(editor().history().undoText(), label);
        press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(document() == m_start);
    }
    void drop(const QByteArray& names, const Vec2& pixel) const
    {
        QMimeData data;
        data.setData(clipsMimeType, names);
        QDragEnterEvent entering(toPoint(pixel).toPoint(), Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&strips(), &entering);
        QDropEvent dropping(toPoint(pixel), Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&strips(), &dropping);
    }

    Document m_start;

private slots:
    /// Walk is on frames 0 to 96, Away from 74 to 160 in step with it, and Idle from 150 to 210.
    void init()
    {
        openWindow();
        m_start = repertory();
        m_start.clips.emplace_back(
            Clip{.name = "Shot",
                 .start = 0,
                 .end = 210,
                 .tracks = {{.strips = {{"Walk", 0, 0, 96}, {"Away", 74, 10, 96}, {"Idle", 150, 0, 60}}}}});
        editor().open(m_start);
        editor().setClip(4);
        choose("window.sequence");
        strips().zoom(Vec2::Constant(0.6), {60, 0});
        enter(strips());
    }

    void aClickSelectsAndChangesNothing()
    {
        click(strips(), at(120));
        QVERIFY(editor().selection().strip == (StripId{0, 1}));
        click(strips(), at(260));
        QCOMPARE(editor().selection().strip.strip, -1);
        QCOMPARE(undoSteps(), 0);
    }

    void aDragFallsIntoStepAndTakesTheRestAlong()
    {
        pull(120, 92);
        QCOMPARE(strip(1).start, 42); // One stride earlier.
        QCOMPARE(strip(2).start, 118);
        QCOMPARE(editor().clip().end, 178);
        verifyOneStep("Move strip");
    }

    void modifiersFreeADrag()
    {
        pull(120, 125, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(strip(1).start, 79);
        QCOMPARE(strip(2).start, 150);
        verifyOneStep("Move strip");
    }

    void aDragUpwardMakesATrack()
    {
        drag(strips(), {at(185), at(150), at(55, 1)});
        QCOMPARE(editor().clip().tracks.size(), 2);
        QCOMPARE(strip(0, 1).start, 20);
        QCOMPARE(editor().clip().tracks[0].strips.size(), 2);
        verifyOneStep("Move strip");
    }

    void theEndsTrim()
    {
        pull(74, 84);
        QCOMPARE(std::pair(strip(1).start, strip(1).from), std::pair(84.0, 20.0));
        verifyOneStep("Trim strip");
        pull(160, 154);
        QCOMPARE(std::pair(strip(1).to, strip(2).start), std::pair(90.0, 150.0));
        verifyOneStep("Trim strip");
        pull(160, 140, Qt::ShiftModifier);
        QCOMPARE(std::pair(strip(1).to, strip(2).start), std::pair(76.0, 130.0));
        verifyOneStep("Trim strip");
    }

    void anEndRetimesWithControl()
    {
        pull(210, 270, Qt::ControlModifier);
        QCOMPARE(strip(2).speed, 0.5);
        verifyOneStep("Retime strip");
    }

    void theTopCornerRepeats()
    {
        pull(210, 329, {}, 0.2);
        QCOMPARE(strip(2).repeats, 3);
        verifyOneStep("Repeat strip");
    }

    void aFadeIsDraggedOnAnUpperTrack()
    {
        drop(R"(["Wave"])", at(40, 1));
        QCOMPARE(strip(0, 1).start, 40);
        pull(48, 53, {}, 0.2, 1);
        QCOMPARE(strip(0, 1).fadeIn, 13);
        QCOMPARE(undoSteps(), 2);
    }

    void droppedClipsJoinTheEnd()
    {
        drop(R"(["Walk", "Wave"])", at(260));
        QCOMPARE(editor().clip().tracks[0].strips.size(), 5);
        QCOMPARE(strip(3).end() - strip(4).start, 10);
        verifyOneStep("Add strips");
        drop(R"(["Shot"])", at(260));
        VERIFY_CONTAINS(message(), "would contain itself");
        QVERIFY(document() == m_start);
    }

    void aStripOverAClipsOwnKeysSaysThatItHidesThem()
    {
        editor().setClip(0);
        drop(R"(["Wave"])", at(20, 0));
        VERIFY_CONTAINS(message(), "in place of");
        choose("window.curveeditor");
        select({"LeftArm"});
        QVERIFY(window().commands().command("keys.insert").isEnabled());
    }

    void keysAndButtonsActOnTheSelectedStrip()
    {
        click(strips(), at(120));
        editor().setFrame(110);
        press(Qt::Key_Y);
        QCOMPARE(std::pair(strip(1).end(), strip(2).start), std::pair(110.0, 110.0));
        verifyOneStep("Split strip");
        clickButton("strip.reverse");
        QTRY_VERIFY(strip(1).reversed);
        verifyOneStep("Reverse strip");
        clickButton("strip.mirror");
        QTRY_VERIFY(strip(1).mirrored);
        // Mirrored, it would be half a stride out, so it is matched again.
        QCOMPARE(std::abs(std::remainder(strip(1).start - strip(1).from, 32)), 16);
        verifyOneStep("Mirror strip");
        click(strips(), at(120));
        press(Qt::Key_Delete);
        QCOMPARE(strip(1).clip, "Idle");
        QVERIFY(strip(1).start < strip(0).end());
        verifyOneStep("Delete strip");
    }

    void escapeAndARefusalLeaveItAsItWas()
    {
        hold(strips(), {at(120), at(140), at(200)});
        QVERIFY(document() != m_start);
        press(Qt::Key_Escape);
        release(strips(), at(200));
        QVERIFY(document() == m_start);
        drop(R"(["Wave"])", at(20));
        VERIFY_CONTAINS(message(), "wholly over another");
        QCOMPARE(undoSteps(), 0);
    }

    void aDoubleClickOpensTheClipOnTheSameFrame()
    {
        editor().setFrame(120);
        doubleClick(strips(), at(120));
        QCOMPARE(editor().clip().name, "Away");
        QCOMPARE(editor().frame(), 56);
    }

    void aJoinIsOverriddenInItsDialog()
    {
        click(strips(), at(120));
        useTool("strip.join", {{"And turn by", "45"}});
        QCOMPARE(strip(1).turn, 45);
        verifyOneStep("Join settings");
    }
};

KEYARC_TEST(StripGestureTest)
#include "StripGestureTest.moc"
