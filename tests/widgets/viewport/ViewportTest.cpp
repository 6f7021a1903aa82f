#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QByteArray flatScene =
    R"("space": "2d", "nodes": [{"id": "cam", "type": "camera", "projection": "orthographic", "position": [0, 0, 10]},
    {"id": "ball", "type": "ellipse", "size": [2, 2, 1]}, {"id": "box", "type": "rectangle", "position": [4, 0, 0], "rotation": [0, 0, 170]}])";

} // namespace

class ViewportTest : public WindowDriver {
    Q_OBJECT

private slots:
    void aClickOnTheCompassLooksAlongThatAxis()
    {
        choose("add.cube");
        enter(view());
        press(Qt::Key_1);
        const Vec2 centre(43, view().height() - 43);
        const auto behindViewer = [this] { return Vec3(view().camera().toWorld.linear().col(2)); };
        click(view(), centre + Vec2(28, 0));
        COMPARE_NEAR(behindViewer(), Vec3::UnitX(), 1e-9);
        click(view(), centre);
        COMPARE_NEAR(behindViewer(), -Vec3::UnitX(), 1e-9);
        click(view(), centre - Vec2(0, 28));
        COMPARE_NEAR(behindViewer(), Vec3::UnitY(), 1e-9);
        QCOMPARE(editor().selection().nodes.size(), 1);
    }

    void framingAllOfAFlatSceneKeepsItsPictureInView()
    {
        openScene(R"("space": "2d", "nodes": [{"id": "far", "type": "ellipse", "position": [30, 0, 0]},
            {"id": "cam", "type": "camera", "projection": "orthographic", "height": 8, "position": [0, 0, 10]}])");
        enter(view());
        press(Qt::Key_A);
        for (const Vec3& point : {Vec3(-4, 4, 0), Vec3(-4, -4, 0), Vec3(30, 0, 0)}) {
            QVERIFY(Box2(Vec2::Zero(), view().extent()).contains(pixelOf(point)));
        }
    }

    void draggingEmptySpaceNavigatesOnlyWithNothingSelected()
    {
        openScene(flatScene);
        const Vec2 origin = pixelOf(Vec3::Zero());
        drag(view(), {pixelOf({-3, 3, 0}), pixelOf({-3, 3, 0}) + Vec2(30, 20)});
        COMPARE_NEAR(pixelOf(Vec3::Zero()), origin + Vec2(30, 20), 1e-6);

        drag(view(), {pixelOf({-3, 3, 0}), pixelOf({0, 0, 0})}, Qt::ShiftModifier);
        QCOMPARE(editor().selection().nodes, std::vector({2}));
        drag(view(), {pixelOf({6, -3, 0}), pixelOf({3, 1, 0})});
        QCOMPARE(editor().selection().nodes, std::vector({3}));
        click(view(), pixelOf({-0.5, -0.5, 0}), Qt::ShiftModifier);
        QCOMPARE(editor().selection().nodes, std::vector({3, 2}));
        click(view(), pixelOf({-3, 3, 0}));
        QVERIFY(editor().selection().nodes.empty());
        QCOMPARE(undoSteps(), 0);
    }

    void aFlatViewZoomsAboutTheCursorAndNeverRotates()
    {
        openScene(flatScene);
        const Vec2 pixel = pixelOf({4, 2, 0});
        const double scale = view().camera().height;
        wheel(view(), pixel, 3);
        COMPARE_NEAR(pixelOf({4, 2, 0}), pixel, 1e-6);
        QVERIFY(view().camera().height < scale);
        drag(view(), {{50, 50}, {150, 120}}, Qt::AltModifier);
        press(Qt::Key_7);
        COMPARE_NEAR(view().camera().toWorld.linear(), Mat3::Identity(), 0);
    }

    void aSolidViewOrbitsAndLooksAlongAxes()
    {
        const Vec3 before = view().camera().forward();
        drag(view(), {{50, 50}, {150, 50}});
        COMPARE_NEAR(view().camera().forward(), turnAbout(Vec3::UnitY(), -40) * before, 1e-9);
        press(Qt::Key_7);
        COMPARE_NEAR(view().camera().forward(), -Vec3::UnitY(), 1e-9);
        QVERIFY(view().camera().orthographic);
        choose("view.second");
        QVERIFY(window().viewports().view(1).isVisible());
    }

    void aCameraFromTheViewSeesTheSame()
    {
        const Vec2 before = pixelOf({1, 2, 0.5}) - view().extent() / 2;
        choose("add.cameraFromView");
        press(Qt::Key_0);
        const double shrink =
            view().navigator().pictureFrame(editor().pose(), view().extent()).sizes().y() / view().height();
        COMPARE_NEAR(pixelOf({1, 2, 0.5}) - view().extent() / 2, before * shrink, 1e-6);
    }

    void aMoveFollowsTheCursorLocksAndSnaps()
    {
        openScene(flatScene);
        drag(view(), {pixelOf({-0.5, -0.5, 0}), pixelOf({-2, 1, 0})});
        COMPARE_NEAR(posed("ball").origin(), Vec3(-1.5, 1.5, 0), 1e-9);

        const Vec2 arrow = pixelOf(posed("ball").origin()) + Vec2(60, 0);
        drag(view(), {arrow, arrow + pixelOf({-0.7, -2, 0}) - pixelOf(Vec3::Zero())}, Qt::ControlModifier);
        COMPARE_NEAR(posed("ball").origin(), Vec3(-2, 1.5, 0), 1e-9);

        hold(view(), {pixelOf({-2, 1.5, 0}), pixelOf({1, -1, 0})});
        press(Qt::Key_Y);
        release(view(), pixelOf({1, -1, 0}));
        COMPARE_NEAR(posed("ball").origin(), Vec3(-2, -1, 0), 1e-9);
        QCOMPARE(undoSteps(), 3);
    }

    void localAxesFollowTheNode()
    {
        openScene(flatScene);
        select({"box"});
        press(Qt::Key_L);
        const Vec3 along = turnAbout(Vec3::UnitZ(), 170) * Vec3::UnitX();
        const Vec2 step = pixelOf(along) - pixelOf(Vec3::Zero());
        const Vec2 arrow = pixelOf({4, 0, 0}) + 60 * step.normalized();
        drag(view(), {arrow, arrow + step});
        COMPARE_NEAR(posed("box").origin(), Vec3(4, 0, 0) + along, 1e-9);
    }

    void rotatingKeepsTheTurnsDragged()
    {
        openScene(flatScene);
        select({"box"});
        press(Qt::Key_E);
        const auto arc = [&](int degrees) {
            std::vector<Vec2> path;
            for (int angle = 0; angle <= degrees; angle += 20) {
                path.emplace_back(pixelOf({4, 0, 0})
                                  + 80 * Vec2(std::cos(toRadians(angle)), -std::sin(toRadians(angle))));
            }
            return path;
        };
        drag(view(), arc(20));
        COMPARE_NEAR(posed("box").values.vector(Property::Rotation), Vec3(0, 0, 190), 1e-7);
        drag(view(), arc(400));
        COMPARE_NEAR(posed("box").values.vector(Property::Rotation), Vec3(0, 0, 590), 1e-7);
    }

    void aLeverScalesOneAxis()
    {
        openScene(flatScene);
        select({"ball"});
        press(Qt::Key_R);
        drag(view(), {pixelOf(Vec3::Zero()) + Vec2(0, -80), pixelOf(Vec3::Zero()) + Vec2(9, -120)});
        COMPARE_NEAR(posed("ball").values.vector(Property::Scale), Vec3(1, 1.5, 1), 1e-9);
    }

    void thePivotSnapsToTheBaseAndTheBallStays()
    {
        openScene(flatScene);
        select({"ball"});
        press(Qt::Key_D);
        drag(view(), {pixelOf(Vec3::Zero()), pixelOf({0.1, -0.85, 0})}, Qt::ControlModifier);
        COMPARE_NEAR(posed("ball").origin(), Vec3(0, -1, 0), 1e-6);
        COMPARE_NEAR(vertexBounds(editor().pose(), posed("ball")).center(), Vec3::Zero(), 1e-6);
    }

    void escapeLostFocusAndAStillClickChangeNothing()
    {
        openScene(flatScene);
        const Document before = document();
        click(view(), pixelOf(Vec3::Zero()));
        for (const bool escape : {true, false}) {
            hold(view(), {pixelOf(Vec3::Zero()), pixelOf({2, 2, 0})});
            press(Qt::Key_Delete);
            COMPARE_NEAR(posed("ball").origin(), Vec3(2, 2, 0), 1e-9);
            escape ? press(Qt::Key_Escape) : curves().setFocus();
            moveTo(view(), pixelOf({3, 3, 0}));
            release(view(), pixelOf({3, 3, 0}));
            QVERIFY(document() == before);
        }
        QCOMPARE(undoSteps(), 0);
    }

    void anAutoKeyedDragIsOneUndoAndShowsRed()
    {
        openScene(flatScene);
        const Document before = document();
        clickButton("key.auto");
        QVERIFY(view().grab().toImage().pixelColor(0, 200).red() > 200);
        drag(view(), {pixelOf({-0.5, -0.5, 0}), pixelOf({-0.5, 2, 0})});
        QCOMPARE(editor().clip().channels.size(), 1);
        COMPARE_NEAR(curveOf("ball", Property::Position, 1).keys.value(0).x(), 2.5, 1e-9);
        press(QKeySequence("Ctrl+Z"));
        QVERIFY(document() == before);
    }

    void ghostsAreTintedAndFade()
    {
        openScene(
            R"("space": "2d", "background": [0, 0, 0], "nodes": [{"id": "n", "type": "rectangle", "color": [1, 1, 1]},
            {"id": "cam", "type": "camera", "projection": "orthographic"}], "clips": [{"channels": [{"node": "n", "property": "position.x",
            "keys": [{"frame": -10, "value": -7.5, "interpolation": "linear"}, {"frame": 10, "value": 7.5}]}]}])");
        editor().setFrame(0);
        press(QKeySequence("Shift+G"));
        const QImage picture = view().grab().toImage();
        const auto at = [&](double x) {
            return picture.pixelColor(int(pixelOf({x, 0.3, 0}).x()), int(pixelOf({x, 0.3, 0}).y()));
        };
        QCOMPARE(at(0.2), QColor(Qt::white));
        QVERIFY(at(-1.4).blue() > at(-1.4).red() + 40 && at(1.6).red() > at(1.6).blue() + 40);
        QVERIFY(at(3.2).red() < at(1.6).red() && at(3.2).red() > 20);
    }
};

KEYARC_TEST(ViewportTest)
#include "ViewportTest.moc"
