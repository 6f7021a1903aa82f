#include "core/eval/surface/PosedGrid.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/TweenSlider.h"
#include "widgets/keys/curves/ChannelTree.h"
#include "widgets/panels/NodeTree.h"
#include "widgets/timeline/Scrubber.h"

#include <QLineEdit>

using namespace keyarc;
using namespace keyarc::test;

class BouncingBallTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Vec3 ballAt(double frame) const { return worldOf(document(), "Ellipse", frame).translation(); }
    [[nodiscard]] LineId lineOf(int axis) const { return {{{idOf(document(), "Ellipse"), Property::Position, axis}}}; }

    /// Drags the ball itself, with an axis locked on the way.
    void dragBall(Qt::Key axis, const Vec3& offset) const
    {
        const Vec3 grip = posed("Ellipse").origin() + Vec3(-0.2, 0.6, 0);
        const Vec2 astray = pixelOf(grip + offset + 0.3 * Vec3::UnitZ().cross(offset).normalized());
        hold(view(), {pixelOf(grip), astray});
        press(axis);
        release(view(), astray);
    }

    void buildTheScene()
    {
        openFlatSceneInUnits();
        choose("add.rectangle");
        typeInto("Size X", "12");
        typeInto("Position Y", "-1");
        press(Qt::Key_F2);
        type("Floor");
        press(Qt::Key_Return);
        press(QKeySequence("Ctrl+L"));
        QVERIFY(!document().isEditable(idOf(document(), "Floor")));

        choose("add.ellipse");
        clickButton("tool.pivot");
        drag(view(), {pixelOf(Vec3::Zero()), pixelOf({0.05, -0.47, 0})}, Qt::ControlModifier);
        COMPARE_NEAR(posed("Ellipse").origin(), Vec3(0, -0.5, 0), 1e-9);
        COMPARE_NEAR(vertexBounds(editor().pose(), posed("Ellipse")).center(), Vec3::Zero(), 1e-6);
        clickButton("tool.move");
    }

    void keyThePoses()
    {
        typeInto("Position Y", "3.5");
        press(Qt::Key_S);
        clickButton("key.auto");
        typeInto("Frame", "13");
        dragBall(Qt::Key_Y, {0, -4, 0});
        COMPARE_NEAR(ballAt(13), Vec3(0, -0.5, 0), 1e-6);

        clickButton("time.start");
        auto& scrubber = find<Scrubber>();
        drag(scrubber, {{scrubber.timeAxis().pixelOf(1), 30}, {scrubber.timeAxis().pixelOf(25), 30}},
             Qt::ShiftModifier);
        dragBall(Qt::Key_Y, {0, -2, 0});
        dragBall(Qt::Key_X, {4, 0, 0});
        COMPARE_NEAR(ballAt(25), Vec3(4, 1.5, 0), 1e-6);
    }

    void shapeTheCurvesWhileItPlays()
    {
        typeInto("End", "25");
        press(Qt::Key_Space);
        auto& tree = find<ChannelTree>();
        clickItem(tree, tree.rowOf(lineOf(1)), ChannelTree::SoloColumn);
        const Plot y = plotOf(lineOf(1));
        QVERIFY(y.keyPixel(1).y() - y.keyPixel(0).y() > 0.6 * curves().height());
        drag(curves(), {y.keyPixel(1) - Vec2(40, 25), y.keyPixel(1) + Vec2(40, 12)});
        clickButton("tangent.contact");
        COMPARE_NEAR(ballAt(7).y(), 3.5 - 4 * 0.25, 1e-6);
        COMPARE_NEAR(ballAt(19).y(), 1.5 - 2 * 0.25, 1e-6);

        const Curve height = curveOf("Ellipse", Property::Position, 1);
        clickItem(tree, tree.rowOf(lineOf(1)), ChannelTree::SoloColumn);
        clickItem(tree, tree.rowOf(lineOf(0)));
        click(curves(), plotOf(lineOf(0)).keyPixel(0));
        choose("ease.cubicout");
        COMPARE_NEAR(ballAt(13).x(), 4 * 0.875, 1e-6);
        QVERIFY(curveOf("Ellipse", Property::Position, 1) == height);
        QVERIFY(editor().isPlaying());
        press(Qt::Key_Space);
    }

    void dragAnApex()
    {
        press(QKeySequence("Shift+T"));
        QCOMPARE(window().viewports().trails().shown().at(0).trail.dots.size(), 25);
        drag(view(), {pixelOf(ballAt(25)), pixelOf({4, 2.5, 0})});
        COMPARE_NEAR(plotOf(lineOf(0)).graph->at(25).x(), 4, 1e-3);
        COMPARE_NEAR(ballAt(19).y(), 2.5 - 3 * 0.25, 1e-3);
        press(QKeySequence::Undo);
    }

    void showGhosts()
    {
        clickButton("view.ghosts");
        typeInto("Frame", "13");
        const auto ghosts = view().rendered().ghosts();
        QCOMPARE(std::ranges::count(ghosts, true, &Ghost::future), 3);
        QCOMPARE(std::ranges::count(ghosts, false, &Ghost::future), 3);
        const QColor earlier =
            view().grab().toImage().pixelColor(toPoint(pixelOf(ballAt(7) + Vec3(0.2, 0.6, 0))).toPoint());
        QVERIFY(earlier.blue() > earlier.red() + 20);
        clickButton("view.ghosts");
    }

    void squashAndShape()
    {
        const auto ballOn = [this](double frame) {
            const Pose pose = editor().evaluator().evaluate(frame);
            return vertexBounds(pose, pose.of(idOf(document(), "Ellipse")));
        };
        for (const auto& [frame, amount] : {std::pair("1", "1"), std::pair("13", "0.5"), std::pair("25", "1")}) {
            typeInto("Frame", frame);
            clickButton("Key Squash");
            typeInto("Squash", amount);
        }
        COMPARE_NEAR(ballOn(13).sizes(), Vec3(2, 0.5, 0), 1e-6);
        COMPARE_NEAR(ballOn(13).min().y(), -0.5, 1e-6);
        COMPARE_NEAR(ballOn(12.3).sizes().head<2>().prod(), 1, 1e-6);

        typeInto("Frame", "1");
        choose("lattice.add");
        QCOMPARE(posed("Lattice").values.vector(Property::Resolution), Vec3(3, 3, 1));
        choose("key.set");
        typeInto("Frame", "25");
        const Eigen::Matrix3Xd points = controlPoints(posed("Lattice"));
        drag(view(), {pixelOf(points.col(6)) - Vec2(12, 12), pixelOf(points.col(8)) + Vec2(12, 8)});
        QCOMPARE(editor().selection().points, std::vector({6, 7, 8}));
        drag(view(), {pixelOf(points.col(8)), pixelOf(points.col(8) + Vec3(0, 0.6, 0))});
        COMPARE_NEAR(ballOn(25).sizes(), Vec3(1, 1.6, 0), 1e-5);
        COMPARE_NEAR(ballOn(1).sizes(), Vec3(1, 1, 0), 1e-6);
        select({"Ellipse"});
    }

    void retime()
    {
        typeInto("Frame", "6");
        auto& slider = find<TweenSlider>();
        click(slider, {slider.pixelOf(0.25), 10});
        COMPARE_NEAR(ballAt(6).y(), 2.5, 1e-6);

        press(QKeySequence("Ctrl+Tab"));
        press(QKeySequence("Ctrl+A"));
        useTool("keys.scaleBy", {{"Percent", "80"}, {"About frame", "1"}});
        QCOMPARE(framesOf(document(), lineOf(1).channel), std::vector({1.0, 5.0, 11.0, 20.0}));
        useTool("time.insert", {{"Frames", "2"}});
        QCOMPARE(framesOf(document(), lineOf(1).channel), std::vector({1.0, 5.0, 13.0, 22.0}));
        COMPARE_NEAR(ballAt(22), Vec3(4, 1.5, 0), 1e-6);
    }

    void blurAndRender()
    {
        typeInto("Frame", "13");
        press(QKeySequence("Shift+T"));
        press(QKeySequence("Ctrl+Shift+A"));
        const auto levelOverTheBall = [&] {
            const double top = vertexBounds(editor().pose(), posed("Ellipse")).max().y();
            return refinedView().pixelColor(toPoint(pixelOf({ballAt(13).x(), top + 0.06, 0})).toPoint()).lightness();
        };
        const int clear = levelOverTheBall();
        clickButton("view.blur");
        QVERIFY(levelOverTheBall() > clear + 15);

        answerFileDialog(pathOf("ball.keyarc"));
        press(QKeySequence::Save);
        QCOMPARE(differenceBetween(document(), loadFile(pathOf("ball.keyarc")).document), QString());
        VERIFY_CONTAINS(renderTo(pathOf("ball.gif"), {{"Render width", "160"}, {"Render height", "90"}}), "Rendered");
        const std::vector<QImage> frames = framesOfVideo(pathOf("ball.gif"), {160, 90});
        QCOMPARE(frames.size(), editor().clip().end - editor().clip().start + 1);
        QVERIFY(frames[0] != frames[12]);
    }

private slots:
    void aBallIsKeyedBouncedAndRetimed()
    {
        for (const auto step : {&BouncingBallTest::buildTheScene, &BouncingBallTest::keyThePoses,
                                &BouncingBallTest::shapeTheCurvesWhileItPlays, &BouncingBallTest::dragAnApex,
                                &BouncingBallTest::showGhosts, &BouncingBallTest::squashAndShape,
                                &BouncingBallTest::retime, &BouncingBallTest::blurAndRender}) {
            QVERIFY(!QTest::currentTestFailed());
            (this->*step)();
        }
    }
};

KEYARC_TEST(BouncingBallTest)
#include "BouncingBallTest.moc"
