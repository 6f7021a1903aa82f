#include "core/edit/physics/FlightEdits.h"
#include "core/humanoid/Humanoid.h"
#include "tests/support/Acrobat.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/dope/DopeView.h"
#include "widgets/timeline/Scrubber.h"
#include "widgets/viewport/tools/ApexDrag.h"

#include <QDialog>

using namespace keyarc;
using namespace keyarc::test;

class JumpJobTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Vec2 onFlightRow(double frame) const
    {
        const auto& sheet = find<DopeView>();
        const std::vector<DopeRow> rows = sheet.rows();
        const auto row = std::ranges::find(rows, DopeRow::Flights, &DopeRow::level);
        return {sheet.timeAxis().pixelOf(frame), row == rows.end() ? -1 : row->top + row->height / 2.0};
    }

    void dragApex(double units, Qt::KeyboardModifiers modifiers = {})
    {
        const Vec3 apex = shownFlights(editor()).at(0).apex();
        drag(view(), {pixelOf(apex), pixelOf(apex + Vec3(0, units / 2, 0)), pixelOf(apex + Vec3(0, units, 0))},
             modifiers);
    }

private slots:
    /// KEYARC_JUMPS adds rows of "CHARACTER,CLIP,TAKE-OFF,LANDING", separated by semicolons.
    void aJumpIsMarkedRaisedAndExported_data()
    {
        QTest::addColumn<QStringList>("jump");
        QTest::newRow("the example") << QStringList{"", "Somersault", "16", "36"};
        for (const QString& row : qEnvironmentVariable("KEYARC_JUMPS").split(';', Qt::SkipEmptyParts)) {
            QTest::newRow(qPrintable(QFileInfo(row.section(',', 0, 0)).baseName())) << row.split(',');
        }
    }

    void aJumpIsMarkedRaisedAndExported()
    {
        QFETCH(QStringList, jump);
        if (jump[0].isEmpty()) {
            saveFile(keyedAcrobat(), jump[0] = pathOf("keyed.keyarc"));
        }
        window().openFile(jump[0]);
        editor().setClip(document().indexOfClip(jump[1]));
        const double start = jump[2].toDouble();
        const double end = jump[3].toDouble();
        editor().setFrame(std::round((start + end) / 2));
        useTool("flight.add", {{"Take-off", jump[2]}, {"Landing", jump[3]}},
                [&] { VERIFY_CONTAINS(find<QLabel>("Report").text(), "rising"); });
        QCOMPARE(editor().clip().flights.size(), 1);
        const NodeId top = editor().clip().flights[0].node;
        const auto straysOver = [&](const FrameRange& range) {
            return strayFromFreeFall(centresOf(document(), editor().clipIndex(), top), range, document().fps,
                                     gravityOf(document().scene));
        };
        QVERIFY(straysOver({start, end}) < 1e-6);

        // The keyed motion shows as a ghost, and the apex is dragged to half as high again.
        choose("view.right");
        const double height = heightOf(editor().evaluator().flightPath(0));
        const Vec3 apex = shownFlights(editor()).at(0).apex();
        view().navigate([&](Navigator& eye) {
            eye.frame({apex - Vec3::Constant(2 * height), apex + Vec3::Constant(2 * height)}, view().extent());
        });
        settle();
        QCOMPARE(view().rendered().ghosts().size(), 1);
        const double clipEnd = editor().clip().end;
        dragApex(height / 2);
        QCOMPARE(undoSteps(), 2);
        const double added = editor().clip().flights[0].end - end;
        COMPARE_NEAR(1 + added / (end - start), std::sqrt(1.5), 0.07);
        QCOMPARE(editor().clip().end, clipEnd + added);
        QVERIFY(straysOver({start, end + added}) < 1e-6);

        const QStringList report = exportTo(pathOf(jump[1] + ".glb"));
        VERIFY_CONTAINS(report.join('\n'), "Worst joint error");
        const Document written = loadFile(pathOf(jump[1] + ".glb")).document;
        const int clip = written.indexOfClip(jump[1]);
        for (const double frame : {start - 1.5, start + 3.3, end + added - 2}) {
            const double time =
                written.clips[clip]->start + (frame - editor().clip().start) * written.fps / document().fps;
            for (const NodeId joint : humanoidsOf(document()).at(0).mapped()) {
                const QString name = document().node(joint).name;
                COMPARE_NEAR(worldOf(written, name, time, clip).translation(),
                             shownWorld(editor(), name, frame).translation() * document().unit(), 1e-3);
            }
        }
    }

    void aFlightIsABarInTheDopeSheet()
    {
        choose("file.example.somersault");
        choose("window.dopesheet");
        auto& sheet = find<DopeView>();
        const double height = heightOf(editor().evaluator().flightPath(0));
        const Document before = document();
        drag(sheet, {onFlightRow(36), onFlightRow(37), onFlightRow(39)});
        QCOMPARE(editor().clip().flights[0].end, 39);
        QVERIFY(editor().clip().channels == before.clips[0]->channels);
        press(QKeySequence::Undo);

        drag(sheet, {onFlightRow(36), onFlightRow(40), onFlightRow(46)}, Qt::ControlModifier);
        QCOMPARE(editor().clip().plants[1].start, 46);
        QVERIFY(heightOf(editor().evaluator().flightPath(0)) > 2 * height);
        QCOMPARE(undoSteps(), 1);

        onDialog([&](QWidget& dialog) {
            VERIFY_CONTAINS(dialog.windowTitle(), "Edit Flight");
            static_cast<QDialog&>(dialog).reject();
        });
        doubleClick(sheet, onFlightRow(26));
        settle();
        enter(sheet, onFlightRow(26));
        click(sheet, onFlightRow(26));
        press(Qt::Key_Delete);
        QVERIFY(editor().clip().flights.empty());
    }

    void shiftOnTheApexChangesGravityAndEscapeCancels()
    {
        choose("file.example.somersault");
        choose("view.right");
        const double height = heightOf(editor().evaluator().flightPath(0));
        const Vec2 apex = pixelOf(shownFlights(editor()).at(0).apex());
        hold(view(), {apex, apex + Vec2(0, -20), apex + Vec2(0, -50)});
        QVERIFY(editor().clip().flights[0].end > 36);
        press(Qt::Key_Escape);
        release(view(), apex);
        QCOMPARE(editor().clip().flights[0].end, 36);
        dragApex(-0.3, Qt::ShiftModifier);
        QCOMPARE(editor().clip().flights[0].end, 36);
        COMPARE_NEAR(heightOf(editor().evaluator().flightPath(0)), height - 0.3, 0.02);
    }

    void theTimelineMarksImpossibleFramesUntilTheyFly()
    {
        saveFile(keyedAcrobat(), pathOf("keyed.keyarc"));
        window().openFile(pathOf("keyed.keyarc"));
        enter(view());
        press(Qt::Key_C);
        auto& timeline = find<Scrubber>();
        QTRY_VERIFY(!timeline.weightMarks().empty());
        const Vec2 marked(timeline.timeAxis().pixelOf(24), TimeView::rulerHeight + 10);
        enter(timeline, marked);
        moveTo(timeline, marked);
        VERIFY_CONTAINS(hint(), "hangs in the air");
        useTool("flight.find");
        QTRY_VERIFY(timeline.weightMarks().empty());
    }

    void draggingTheLandingsGhostMovesAFlatFlightAndItsTailAtOnce()
    {
        openScene(
            R"("space": "2d", "ghosts": {"before": 0, "after": 1, "step": 6}, "nodes": [{"id": "n", "type": "rectangle"},
            {"id": "tail", "type": "rectangle", "parent": "n", "position": [-0.5, 0, 0], "size": [0.8, 0.1, 1], "pivot": [0.4, 0, 0]}],
            "clips": [{"start": 0, "end": 24, "channels": [{"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": -3}, {"frame": 12, "value": 3}]},
            {"node": "n", "property": "position.y", "keys": [{"frame": 0, "value": 1}, {"frame": 12, "value": 1}]}]}])");
        select({"tail"});
        useTool("spring.add");
        select({"n"});
        useTool("flight.add", {{"Take-off", "0"}, {"Landing", "12"}});
        editor().setFrame(6);
        clickButton("view.ghosts");
        view().navigate([&](Navigator& eye) { eye.frame({Vec3(-4, -1, 0), Vec3(4, 4, 0)}, view().extent()); });
        settle();
        const Affine body = posed("n").world;
        const Mat3 tail = posed("tail").world.linear();
        hold(view(), {pixelOf({3.2, 1.2, 0}), pixelOf({3.2, 1.7, 0}), pixelOf({3.2, 2.2, 0})});
        QVERIFY(editor().inGesture());
        COMPARE_NEAR(posed("n").origin() - body.translation(), Vec3(0, 0.5, 0), 0.03);
        QVERIFY(!posed("tail").world.linear().isApprox(tail, 1e-4));
        COMPARE_NEAR(posed("tail").world.linear().col(2), Vec3::UnitZ(), 1e-9);
        release(view(), pixelOf({3.2, 2.2, 0}));
    }

    void draggingATrailMovesTheFlightAndTheCapeAtOnce()
    {
        choose("file.example.somersault");
        choose("view.right");
        view().navigate([&](Navigator& eye) { eye.frame({Vec3(0, 0.5, 0), Vec3(0, 2.5, 2)}, view().extent()); });
        editor().setFrame(26);
        select({"Hand R"});
        const Affine cape = posed("Cape M end").world;
        const Affine hips = posed("Hips").world;
        settle();
        const Vec3 key = shownWorld(editor(), "Hand R", 33).translation();
        hold(view(), {pixelOf(key), pixelOf(key) + Vec2(0, -6), pixelOf(key) + Vec2(0, -14)});
        QVERIFY(editor().inGesture());
        QVERIFY(!posed("Hips").world.isApprox(hips, 1e-6) && !posed("Cape M end").world.isApprox(cape, 1e-6));
        COMPARE_NEAR(pixelOf(shownWorld(editor(), "Hand R", 33).translation()), pixelOf(key) + Vec2(0, -14), 1.5);
        release(view(), pixelOf(key) + Vec2(0, -14));
    }
};

KEYARC_TEST(JumpJobTest)
#include "JumpJobTest.moc"
