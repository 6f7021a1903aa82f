#include "tests/support/WindowDriver.h"
#include "widgets/timeline/ChannelTree.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const LineId x{{{1, Property::Position, 0}}};
const LineId y{{{1, Property::Position, 1}}};

} // namespace

class CurveEditorTest : public WindowDriver {
    Q_OBJECT

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 12, "value": 4}, {"frame": 30, "value": 6}]},
            {"node": "n", "property": "position.y", "keys": [{"frame": 0, "value": -3}, {"frame": 20, "value": -3}]}]}])");
        select({"n"});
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
    }
};

KEYARC_WINDOW_TEST_MAIN(CurveEditorTest)
#include "CurveEditorTest.moc"
