#include "tests/support/WindowDriver.h"

#include <QToolButton>

using namespace keyarc;
using namespace keyarc::test;

class TransformTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] std::vector<Vec2> ring(int axis) const
    {
        const std::vector<GizmoHandle> handles = view().gizmo().value_or(Gizmo()).handles();
        return std::ranges::find(handles, AxisLock{AxisLock::Axis, axis}, &GizmoHandle::constraint)->points;
    }

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(
            R"("nodes": [{"id": "n", "type": "cube", "rotation": [0, 0, 90]}, {"id": "m", "position": [3, 0, 0]}])");
        select({"n"});
        enter(view(), {200, 200});
    }

    void blendersKeysTakeAnAxisAndAnAmount_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<Vec3>("expected"); // Where the node's own (1, 0, 0) ends, from (0, 1, 0).
        QTest::newRow("move along Z") << "gz2.5" << Vec3(0, 1, 2.5);
        QTest::newRow("move along its own X") << "gxx-3" << Vec3(0, -2, 0);
        QTest::newRow("change of mind") << "gx4y" << Vec3(0, 5, 0);
        QTest::newRow("rotate about X") << "rx90" << Vec3(0, 0, 1);
        QTest::newRow("rotate about its own Y") << "ryy180/2" << Vec3(0, 0, -1);
        QTest::newRow("scale") << "s3" << Vec3(0, 3, 0);
        QTest::newRow("scale along Y") << "sy,5" << Vec3(0, 0.5, 0);
    }

    void blendersKeysTakeAnAxisAndAnAmount()
    {
        QFETCH(QString, typed);
        QFETCH(Vec3, expected);
        useKeymap(Keymap::Blender);
        type(typed.left(1));
        moveTo(view(), {230, 260});
        type(typed.mid(1));
        press(Qt::Key_Return);
        COMPARE_NEAR(posed("n").world * Vec3::UnitX(), expected, 1e-9);
        QCOMPARE(undoSteps(), 1);
    }

    void aGrabFollowsTheMouseUntilAClickOrEscape()
    {
        const Vec2 start = pixelOf(Vec3::Zero());
        press(Qt::Key_G);
        moveTo(view(), {250, 180});
        press(Qt::Key_Escape);
        QCOMPARE(undoSteps(), 0);
        press(Qt::Key_G);
        moveTo(view(), {290, 210});
        click(view(), {290, 210});
        COMPARE_NEAR(pixelOf(posed("n").origin()), start + Vec2(40, 30), 1e-6);
        QCOMPARE(undoSteps(), 1);
    }

    void aGimbalRingChangesOneAngle()
    {
        typeInto("Rotation Y", "30");
        clickButton("tool.gimbal");
        const std::vector<Vec2> points = ring(1);
        drag(view(), {points[points.size() / 2 + 3], points[points.size() / 2 + 7]});
        QVERIFY(anglesOf("n").x() == 0 && anglesOf("n").y() > 35 && anglesOf("n").z() == 90);
    }

    void theInsideOfTheRingsRollsLikeABall()
    {
        press(Qt::Key_E);
        const Mat3 before = posed("n").world.linear();
        const Gizmo gizmo = view().gizmo().value_or(Gizmo());
        Vec2 start = pixelOf(Vec3::Zero());
        while (gizmo.handleAt(start)) {
            start += Vec2(3, -2);
        }
        drag(view(), {start, start + Vec2(40, 0)});
        const Eigen::AngleAxisd turn(posed("n").world.linear() * before.transpose());
        COMPARE_NEAR(turn.axis(), view().camera().toWorld.linear().col(1), 1e-6);
        COMPARE_NEAR(turn.angle(), 0.5, 1e-6); // Half the rings' radius.
    }

    void aSelectionSwingsRoundTheLastNodeOrAnyLine()
    {
        select({"n", "m"});
        clickButton("tool.together");
        choose("transform.rotate");
        type("y90");
        press(Qt::Key_Return);
        COMPARE_NEAR(posed("n").origin(), Vec3(3, 0, 3), 1e-9);
        useTool("transform.orbit", {{"Angle", "180"}, {"Point X", "0"}, {"Axis X", "1"}});
        COMPARE_NEAR(posed("n").origin(), Vec3(0, 3, -3), 1e-9);
    }

    void gimbalLockIsAnnouncedWithAWayOut()
    {
        typeInto("Rotation Y", "84");
        const Mat3 before = posed("n").world.linear();
        auto& offer = find<QToolButton>("Leave gimbal lock");
        clickButton("Leave gimbal lock");
        QVERIFY(!offer.isVisible() && posed("n").values.usesEuler());
        COMPARE_NEAR(posed("n").world.linear(), before, 1e-9);
    }

    void aPlainSpinIsNotCalledGimbalLock()
    {
        openScene(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 24, "channels": [
            {"node": "n", "property": "rotation.y", "keys": [{"frame": 0, "value": 90}, {"frame": 24, "value": 450}]}]}])");
        select({"n"});
        const auto* offer = window().findChild<QToolButton*>("Leave gimbal lock");
        QVERIFY(!offer->isVisible());
        choose("key.auto");
        typeInto("Rotation X", "20");
        choose("key.set");
        QVERIFY(offer->isVisible());
    }

    void aCameraIsMovedToTheViewAndMadeTheScenes()
    {
        choose("add.camera");
        choose("add.camera");
        choose("camera.align");
        choose("camera.use");
        QCOMPARE(editor().pose().camera()->node->name, "Camera 2");
        COMPARE_NEAR(posed("Camera 2").world.matrix(), view().camera().toWorld.matrix(), 1e-9);
    }
};

KEYARC_TEST(TransformTest)
#include "TransformTest.moc"
