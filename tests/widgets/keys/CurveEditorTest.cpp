#include "tests/support/WindowDriver.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/NumberField.h"
#include "widgets/keys/curves/ChannelTree.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const LineId x{{{1, Property::Position, 0}}};
const LineId y{{{1, Property::Position, 1}}};

} // namespace

class CurveEditorTest : public WindowDriver {
    Q_OBJECT

    void flip(const LineId& id, int column) const
    {
        clickItem(find<ChannelTree>(), find<ChannelTree>().rowOf(id), column);
    }

    /// A quaternion that turns about Z, from 120° on frame 0 to 200° on frame 30.
    void openTurn()
    {
        openScene(R"("nodes": [{"id": "n", "rotationMode": "quaternion"}], "clips": [{"channels": [
            {"node": "n", "property": "orientation", "keys": [{"frame": 0, "value": [0, 0, 0.866025404, 0.5]},
                {"frame": 30, "value": [0, 0, 0.984807753, -0.173648178]}]}]}])");
        select({"n"});
    }

    [[nodiscard]] double numberIn(const QString& field) const { return find<NumberField>(field).value(); }

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 12, "value": 4}, {"frame": 30, "value": 6}]},
            {"node": "n", "property": "position.y", "keys": [{"frame": 0, "value": -3}, {"frame": 20, "value": -3}]}]}])");
        select({"n"});
        window().commands().run("curves.still");
    }

    void theViewFramesPansAndZooms()
    {
        const Box2 inside(Vec2(0, TimeView::rulerHeight), curves().extent());
        const Vec2 key = plotOf(x).keyPixel(2);
        QVERIFY(inside.contains(key) && inside.contains(plotOf(y).keyPixel(0)));
        wheel(curves(), key, 4);
        COMPARE_NEAR(plotOf(x).keyPixel(2), key, 1e-6);
        QVERIFY(!inside.contains(plotOf(y).keyPixel(0)));
        drag(curves(), {{100, 100}, {60, 130}}, Qt::AltModifier);
        COMPARE_NEAR(plotOf(x).keyPixel(2), key + Vec2(-40, 30), 1e-6);
        press(Qt::Key_A);
        COMPARE_NEAR(plotOf(x).keyPixel(2), key, 1e-6);
        QCOMPARE(undoSteps(), 0);
    }

    void aLongerClipIsFramedUnlessTheUserHasZoomed()
    {
        typeInto("End", "100");
        QVERIFY(curves().timeAxis().pixelOf(100) < curves().width());
        wheel(curves(), {300, 100}, 3);
        const double scale = curves().timeAxis().scale;
        typeInto("End", "200");
        QCOMPARE(curves().timeAxis().scale, scale);
    }

    void aNodeThatIsChosenWholeShowsItsNewCurves()
    {
        clickItem(find<ChannelTree>(), find<ChannelTree>().rowOf(x)->parent());
        choose("key.set");
        QCOMPARE(curves().shownChannels().size(), 9);
    }

    void theCurveUnderTheMouseIsNamed()
    {
        moveTo(curves(), plotOf(y).pixelOf(8, -3));
        VERIFY_CONTAINS(hint(), "Position Y");
    }

    void clickingAKeyNeitherEditsNorMovesThePlayhead()
    {
        click(curves(), plotOf(x).keyPixel(1));
        QCOMPARE(editor().selection().keys.value(x.channel), QList({12.0}));
        QCOMPARE(editor().frame(), 0.0);
        QCOMPARE(undoSteps(), 0);
    }

    void theViewportFollowsADraggedKey()
    {
        editor().setFrame(15);
        const Plot plot = plotOf(x);
        hold(curves(), {plot.keyPixel(1), plot.pixelOf(15.2, 1)});
        COMPARE_NEAR(posed("n").origin().x(), 1, 1e-9);
        release(curves(), plot.pixelOf(15.2, 1));
        QCOMPARE(curveOf("n", Property::Position).keys.frames(), std::vector({0.0, 15.0, 30.0}));
        QCOMPARE(undoSteps(), 1);
    }

    void aBoxOfKeysMovesTogetherAndIsDeleted()
    {
        const Plot plot = plotOf(x);
        drag(curves(), {plot.pixelOf(10, 5.5), plot.pixelOf(22, -3.5)});
        drag(curves(), {plot.keyPixel(1), plot.pixelOf(17, 4.2)}, Qt::ShiftModifier);
        QCOMPARE(curveOf("n", Property::Position, 1).keys.key(1), Key(25, scalarValue(-3)));
        press(Qt::Key_Delete);
        QCOMPARE(curveOf("n", Property::Position, 0).keys.frames(), std::vector({0.0, 30.0}));
        QCOMPARE(document().nodes.size(), 1);
    }

    void aDoubleClickInsertsAKeyOnTheCurve()
    {
        const Curve before = curveOf("n", Property::Position);
        doubleClick(curves(), plotOf(x).pixelOf(5, evaluate(before, 5).x()));
        QCOMPARE(editor().selection().keys.value(x.channel), QList({5.0}));
        COMPARE_NEAR(evaluate(curveOf("n", Property::Position), 8), evaluate(before, 8), 1e-9);
    }

    void aHandleEndsUnderTheCursor()
    {
        click(curves(), plotOf(x).keyPixel(1));
        const Plot plot = plotOf(x);
        drag(curves(), {plot.handlePixel(1, Side::Out), plot.pixelOf(20, 2)});
        COMPARE_NEAR(plotOf(x).graph->handle(1, Side::Out, 0), Vec2(8, -2), 1e-9);
        COMPARE_NEAR(plotOf(x).graph->handle(1, Side::In, 0), Vec2(-4, 1), 1e-9);
        drag(curves(), {plot.pixelOf(20, 2), plot.pixelOf(20, 5)}, Qt::ControlModifier);
        COMPARE_NEAR(plotOf(x).graph->handle(1, Side::In, 0), Vec2(-4, 1), 1e-9);
    }

    void eachAxisZoomsOnItsOwn()
    {
        const Plot before = plotOf(x);
        wheel(curves(), {300, 100}, 2, Qt::ControlModifier);
        QVERIFY(plotOf(x).time.scale > before.time.scale && plotOf(x).value.scale == before.value.scale);
        const Plot wider = plotOf(x);
        wheel(curves(), {300, 100}, 2, Qt::ShiftModifier);
        QVERIFY(plotOf(x).time.scale == wider.time.scale && plotOf(x).value.scale < wider.value.scale);
    }

    void soloingFramesAFlatCurveAndHidesTheRest()
    {
        click(curves(), plotOf(x).keyPixel(1));
        flip(y, ChannelTree::SoloColumn);
        QCOMPARE(curves().plots().size(), 1);
        COMPARE_NEAR(plotOf(y).keyPixel(0).y(), (curves().height() + TimeView::rulerHeight) / 2.0, 2);
        QVERIFY(editor().selection().keys.isEmpty());
        QCOMPARE(undoSteps(), 0);
    }

    void aMutedChannelHoldsAndALockedOneCannotBeGrabbed()
    {
        editor().setFrame(12);
        flip(x, ChannelTree::MuteColumn);
        QCOMPARE(xAt(document(), 30), 4.0);
        QVERIFY(!find("Position X").isEnabled() && find("Position Y").isEnabled());
        flip(y, ChannelTree::LockColumn);
        drag(curves(), {plotOf(y).keyPixel(1), plotOf(y).pixelOf(25, -2)});
        QCOMPARE(framesOf(document(), y.channel), std::vector({0.0, 20.0}));
        QCOMPARE(undoSteps(), 2);
    }

    void aPinOutlastsTheSelectionAndTheFilterNarrowsTheList()
    {
        flip(y, ChannelTree::KeepColumn);
        select({});
        QVERIFY(curves().shownChannels() == std::vector{y.channel});
        select({"n"});
        typeInto("Filter curves", "x pos");
        QVERIFY(curves().shownChannels() == std::vector{x.channel});
    }

    void normalisedCurvesFillTheViewAndStillFollowTheMouse()
    {
        clickButton("curves.normalised");
        const Plot plot = plotOf(x);
        COMPARE_NEAR(plotOf(y).keyPixel(0).y(), plot.value.pixelOf(3), 1e-6);
        drag(curves(), {plot.keyPixel(1), plot.pixelOf(12, 1.5)});
        COMPARE_NEAR(xAt(document(), 12), 1.5, 1e-9);
    }

    void theValueFieldLeavesHiddenCurvesAlone()
    {
        flip(y, ChannelTree::SoloColumn);
        editor().selectKeys({{x.channel, {0}}, {y.channel, {0}}}); // As a drag on the trail does.
        QCOMPARE(numberIn("Key value"), -3.0);
        typeInto("Key value", "2");
        COMPARE_NEAR(worldOf(document(), "n").translation(), Vec3(0, 2, 0), 1e-12);
    }

    void keysChosenInTheDopeSheetAreNotEditedUnseen()
    {
        flip(y, ChannelTree::SoloColumn);
        choose("window.switch");
        editor().selectKeys({{x.channel, {0}}, {y.channel, {0}}});
        QCOMPARE(editor().selection().keys.size(), 2);
        choose("window.switch");
        QTRY_COMPARE(editor().selection().keys.keys(), QList{y.channel});
    }

    void degreesDoNotFlattenDistances()
    {
        openScene(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 12, "value": 0.5}]},
            {"node": "n", "property": "rotation.z", "keys": [{"frame": 0, "value": 0}, {"frame": 20, "value": 90}]}]}])");
        select({"n"});
        const Plot turn = plotOf({{{1, Property::Rotation, 2}}});
        for (const Plot& plot : {plotOf(x), turn}) {
            QVERIFY(plot.keyPixel(0).y() - plot.keyPixel(1).y() > curves().height() / 3.0);
        }
        COMPARE_NEAR(turn.value.pixelOf(0), plotOf(x).value.pixelOf(0), 1e-9);
        drag(curves(), {turn.keyPixel(1), turn.pixelOf(20, 45)});
        COMPARE_NEAR(curveOf("n", Property::Rotation, 2).keys.value(1).x(), 45, 1e-9);
    }

    void aCornerIsMarkedUnderTheVelocityOverlay()
    {
        const auto isMarked = [&] {
            return curves().grab().toImage().pixelColor((toPoint(plotOf(x).keyPixel(1)) + QPointF(0, 14)).toPoint())
                == colors::recording;
        };
        clickButton("curves.velocity");
        QVERIFY(!isMarked());
        click(curves(), plotOf(x).keyPixel(1));
        clickButton("tangent.linear");
        QVERIFY(isMarked());
    }

    void aFrozenCopyIsSwappedBack()
    {
        choose("curves.freeze");
        drag(curves(), {plotOf(x).keyPixel(1), plotOf(x).pixelOf(12, 1)});
        choose("curves.swap");
        QCOMPARE(xAt(document(), 12), 4.0);
    }

    void aCollisionIsShownAndPassingThroughItLosesNothing()
    {
        const Plot plot = plotOf(x);
        hold(curves(), {plot.keyPixel(1), plot.pixelOf(30, 4)});
        VERIFY_CONTAINS(hint(), "Replaces 1 key");
        moveTo(curves(), plot.pixelOf(20, 4));
        release(curves(), plot.pixelOf(20, 4));
        QCOMPARE(framesOf(document()), std::vector({0.0, 20.0, 30.0}));
        QCOMPARE(xAt(document(), 30), 6.0);
    }

    void theBoxScalesKeysAndHandlesAboutItsOtherEdge()
    {
        flip(x, ChannelTree::SoloColumn);
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        clickButton("tangent.free");
        const double before = xAt(document(), 7);
        const Plot plot = plotOf(x);
        const Vec2 right = curves().boxHandle({1, 0}).value_or(Vec2::Zero());
        drag(curves(), {right, right - Vec2(15 * plot.time.scale, 0)});
        QCOMPARE(framesOf(document()), std::vector({0.0, 6.0, 15.0}));
        const Vec2 top = curves().boxHandle({0, -1}).value_or(Vec2::Zero());
        drag(curves(), {top, top - Vec2(0, 3 * plot.value.scale)});
        COMPARE_NEAR(xAt(document(), 3.5), before / 2, 1e-9);
    }

    void keysAreGrabbedAndScaledByTypedAmounts()
    {
        useKeymap(Keymap::Blender);
        click(curves(), plotOf(x).keyPixel(0), Qt::ControlModifier);
        QCOMPARE(countOf(editor().selection().keys), 2);
        enter(curves());
        const auto modal = [&](const QKeySequence& keys, const QString& typed) {
            press(keys);
            type(typed);
            press(Qt::Key_Return);
        };
        modal(Qt::Key_G, "y-2");
        QCOMPARE(xAt(document(), 0), -2.0);
        modal(QKeySequence("Shift+D"), "5");
        QCOMPARE(framesOf(document(), y.channel), std::vector({0.0, 5.0, 20.0}));
        press(Qt::Key_A);
        modal(Qt::Key_S, "-1");
        QCOMPARE(framesOf(document()), std::vector({-30.0, -12.0, -5.0, 0.0}));
        modal(Qt::Key_S, "0");
        QCOMPARE(framesOf(document()), std::vector({0.0}));
        QCOMPARE(undoSteps(), 4);
    }

    void aCopiedCurveIsPastedOnTheChosenOne()
    {
        click(curves(), plotOf(x).pixelOf(6, xAt(document(), 6)));
        enter(curves());
        press(QKeySequence::Copy);
        flip(y, ChannelTree::NameColumn);
        editor().setFrame(10);
        press(QKeySequence::Paste);
        QCOMPARE(framesOf(document(), y.channel), std::vector({0.0, 10.0, 22.0, 40.0}));
    }

    void aTurnIsEasedByItsTimingHandle()
    {
        openScene(
            R"("nodes": [{"id": "n", "rotationMode": "quaternion"}], "clips": [{"channels": [{"node": "n", "property": "orientation",
            "keys": [{"frame": 0, "value": [0, 0, 0, 1]}, {"frame": 30, "value": [1, 1, 1, 1]}]}]}])");
        select({"n"});
        const LineId timing{turnChannel, timingLine};
        flip(timing, ChannelTree::NameColumn);
        click(curves(), plotOf(timing).keyPixel(0));
        drag(curves(), {plotOf(timing).handlePixel(0, Side::Out), plotOf(timing).pixelOf(10, 80)});
        // The control points are 0°, 80°, 120° and 120° about the diagonal.
        COMPARE_NEAR(worldOf(document(), "n", 15).linear(), turnAbout(Vec3::Ones().normalized(), 90).toRotationMatrix(),
                     1e-6);
    }

    void theValueFieldFollowsTheAngleThatIsChosen()
    {
        openTurn();
        const LineId aboutZ{turnChannel, 2};
        flip(aboutZ, ChannelTree::NameColumn);
        click(curves(), plotOf(aboutZ).keyPixel(1));
        COMPARE_NEAR(numberIn("Key value"), 200, 1e-6);
        flip({turnChannel, 1}, ChannelTree::NameColumn);
        QVERIFY(find("Key value").isEnabled());
        COMPARE_NEAR(numberIn("Key value"), 0, 1e-6);
    }

    void theInspectorShowsAQuaternionAsItsCurvesDo()
    {
        openTurn();
        typeInto("Frame", "30");
        COMPARE_NEAR(numberIn("Orientation Z"), 200, 1e-6);
        editor().setAutoKey(true);
        typeInto("Orientation X", "10");
        COMPARE_NEAR(plotOf({turnChannel}).graph->keyValues(1).head<3>(), Vec3(10, 0, 200), 1e-6);
        COMPARE_NEAR(numberIn("Orientation Z"), 200, 1e-6);
    }

    void typedAnglesReadBackWhereTheirCurveRunsOn()
    {
        openTurn();
        editor().setAutoKey(true);
        for (const auto& [frame, angle] : {std::pair("30", "-150"), std::pair("0", "110")}) {
            typeInto("Frame", frame);
            typeInto("Orientation Z", angle);
        }
        typeInto("Frame", "30");
        COMPARE_NEAR(numberIn("Orientation Z"), -150, 1e-6);
        COMPARE_NEAR(plotOf({turnChannel}).graph->values(2)[1], 210, 1e-6);
    }

    void buttonsAndSlidersShapeTheSelectedKeys()
    {
        const auto shape = [&] { return curveOf("n", Property::Position).keys.shape(1); };
        click(curves(), plotOf(x).keyPixel(1));
        clickButton("interpolation.step");
        QCOMPARE(worldOf(document(), "n", 29).translation().x(), 4.0);
        clickButton("tangent.catmullRom");
        QVERIFY(shape() == KeyShape(Interpolation::Spline, Tangent::CatmullRom));
        drag(find("Tension"), {{20, 10}, {220, 10}});
        QVERIFY(shape().tangent == Tangent::Tcb && shape().tcb[0] == 1);
        COMPARE_NEAR(handleAt(curveOf("n", Property::Position), 1, Side::Out).value.x(), 0, 0);
        typeInto("Key value", "7");
        typeInto("Key frame", "14");
        QCOMPARE(worldOf(document(), "n", 14).translation().x(), 7.0);
        choose("after.cyclewithoffset");
        QCOMPARE(worldOf(document(), "n", 44).translation().x(), 13.0);
        QCOMPARE(undoSteps(), 6);
        clickButton("tangent.broken");
        QVERIFY(shape().tangent == Tangent::Free && shape().broken && shape().weighted);
        clickButton("tangent.weighted");
        QVERIFY(!shape().weighted);
    }
};

KEYARC_TEST(CurveEditorTest)
#include "CurveEditorTest.moc"
