#include "core/view/blur/Focus.h"
#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

/// The view that is locked to the camera, its guides, and the view that follows.
class SteeringTest : public WindowDriver {
    Q_OBJECT

    void openLocked(const QByteArray& camera = {})
    {
        openScene(R"("nodes": [{"id": "cam", "type": "camera", "position": [0, 0, 10])" + camera
                  + R"(}, {"id": "box", "type": "cube"}])");
        enter(view());
        press(Qt::Key_9);
    }

private slots:
    void navigationMovesTheCamera_data()
    {
        QTest::addColumn<Qt::KeyboardModifiers>("modifiers");
        QTest::addColumn<Vec2>("step");
        QTest::addColumn<Vec3>("position");
        QTest::addColumn<Vec3>("angles");
        const Qt::KeyboardModifiers alt = Qt::AltModifier;
        // A quarter of a degree for each pixel.
        QTest::newRow("orbit") << alt << Vec2(120, 0) << Vec3(-5, 0, 8.660254) << Vec3(0, -30, 0);
        QTest::newRow("through gimbal lock") << alt << Vec2(-720, 120) << Vec3(0, 5, -8.660254) << Vec3(-30, 180, 0);
        QTest::newRow("dolly") << (alt | Qt::ControlModifier) << Vec2(200 * std::numbers::ln2, 0) << Vec3(0, 0, 5)
                               << Vec3(0, 0, 0);
        QTest::newRow("roll") << (alt | Qt::ControlModifier | Qt::ShiftModifier) << Vec2(80, 0) << Vec3(0, 0, 10)
                              << Vec3(0, 0, 20);
    }

    void navigationMovesTheCamera()
    {
        QFETCH(Qt::KeyboardModifiers, modifiers);
        QFETCH(Vec2, step);
        QFETCH(Vec3, position);
        QFETCH(Vec3, angles);
        openLocked();
        drag(view(), {{100, 100}, Vec2(100, 100) + step / 2, Vec2(100, 100) + step}, modifiers);
        COMPARE_NEAR(posed("cam").origin(), position, 1e-5);
        COMPARE_NEAR(anglesOf("cam"), angles, 1e-5);
        QCOMPARE(undoSteps(), 1);
        QVERIFY(view().navigator().isLocked(editor().pose()));
    }

    void panningKeepsTheSubjectUnderTheMouse()
    {
        openLocked();
        const Vec2 before = pixelOf(Vec3::Zero());
        drag(view(), {{100, 100}, {120, 100}, {160, 130}}, Qt::AltModifier | Qt::ShiftModifier);
        COMPARE_NEAR(pixelOf(Vec3::Zero()), Vec2(before + Vec2(60, 30)), 1e-6);
    }

    void autoKeyKeysItAndEscapeTakesItBack()
    {
        openLocked();
        choose("key.auto");
        drag(view(), {{100, 100}, {140, 100}}, Qt::AltModifier);
        editor().setFrame(20);
        drag(view(), {{100, 100}, {140, 100}}, Qt::AltModifier);
        QCOMPARE(curveOf("cam", Property::Rotation, 1).keys.frames(), (std::vector<double>{1, 20}));
        COMPARE_NEAR(anglesOf("cam").y(), -20, 1e-6);
        const Document keyed = document();
        hold(view(), {{100, 100}, {180, 130}}, Qt::AltModifier);
        press(Qt::Key_Escape);
        QVERIFY(document() == keyed && undoSteps() == 2);
    }

    void aKeyedMoveKeepsTheOtherFramings()
    {
        openLocked();
        choose("key.auto");
        const Affine opening = posed("cam").world;
        editor().setFrame(20);
        drag(view(), {{100, 100}, {140, 100}}, Qt::AltModifier);
        const Affine second = posed("cam").world;
        editor().setFrame(40);
        drag(view(), {{100, 100}, {100, 160}}, Qt::AltModifier);
        COMPARE_NEAR(editor().evaluator().evaluate(1).nodes[0].world.matrix(), opening.matrix(), 1e-9);
        COMPARE_NEAR(editor().evaluator().evaluate(20).nodes[0].world.matrix(), second.matrix(), 1e-9);
    }

    void aTurnOfTheWheelIsOneStep()
    {
        openLocked();
        wheel(view(), {100, 100}, 3);
        COMPARE_NEAR(posed("cam").origin().z(), 10 * std::exp(-360.0 / 700), 1e-6);
        QTRY_COMPARE(undoSteps(), 1);
        wheel(view(), {100, 100}, 1);
        press(Qt::CTRL | Qt::Key_Z);
        COMPARE_NEAR(posed("cam").origin().z(), 10 * std::exp(-360.0 / 700), 1e-6);
    }

    void anOrthographicCameraZoomsAndFrames()
    {
        openLocked(R"(, "projection": "orthographic", "height": 8)");
        wheel(view(), {100, 100}, 2);
        COMPARE_NEAR(posed("cam").values.number(Property::Height), 8 * std::exp(-240.0 / 700), 1e-6);
        press(Qt::Key_A);
        COMPARE_NEAR(posed("cam").values.number(Property::Height), 1.2, 1e-6);
        COMPARE_NEAR(posed("cam").origin(), Vec3(0, 0, 10), 1e-9);
    }

    void aLockedCameraSaysWhyItStays()
    {
        openLocked(R"(, "locked": true)");
        drag(view(), {{100, 100}, {140, 100}}, Qt::AltModifier);
        VERIFY_CONTAINS(message(), "locked or hidden");
        QCOMPARE(undoSteps(), 0);
    }

    void lockingAddsACameraWhereThereIsNone()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube"}])");
        const Vec3 eye = view().camera().toWorld.translation();
        choose("view.lockCamera");
        COMPARE_NEAR(posed("Camera").origin(), eye, 1e-9);
        press(Qt::Key_0);
        press(Qt::Key_0);
        drag(view(), {{100, 100}, {140, 100}}, Qt::AltModifier);
        QCOMPARE(undoSteps(), 1);
    }

    void guidesLieOnThePicture()
    {
        openScene(
            R"("background": [0.4, 0.4, 0.4], "nodes": [{"id": "cam", "type": "camera", "position": [0, 50, 0]}])");
        choose("view.grid");
        choose("guides.thirds");
        choose("guides.safe");
        const Box2 frame = view().navigator().pictureFrame(editor().pose(), view().extent());
        const auto greyAt = [&](double across, double down) {
            const QImage seen = view().grab().toImage();
            const QPoint at = toPoint(frame.min() + frame.sizes().cwiseProduct(Vec2(across, down))).toPoint();
            return std::max(qGray(seen.pixel(at)), qGray(seen.pixel(at - QPoint(1, 1))));
        };
        const int plain = greyAt(0.5, 0.5);
        for (const double across : {0.035, 0.05, 1.0 / 3, 2.0 / 3, 0.95}) {
            QVERIFY(greyAt(across, 0.5) > plain + 15);
        }
        useTool("guides.mask", {{"Width", "3"}, {"Height", "3"}});
        QVERIFY(greyAt(0.2, 0.5) < plain / 2 && greyAt(0.3, 0.5) == plain);
    }

    void focusGoesToTheSelection()
    {
        openLocked();
        select({"box"});
        choose("camera.focus");
        QVERIFY(apertureOf(editor().pose()).radius > 0);
        editor().perform("camera.steer", {{"slide", numberList(Vec3(0, 0, -4))}});
        COMPARE_NEAR(apertureOf(editor().pose()).focus, 6, 1e-9);
    }

    void theViewFollowsButDoesNotChaseADrag()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube"}], "clips": [{"start": 1, "end": 48, "channels": [)"
                  + steady("box", "position.x", 2) + "]}]");
        select({"box"});
        enter(view());
        editor().setFrame(10);
        press(Qt::SHIFT | Qt::Key_Y);
        const Vec2 seen = view().extent() / 2;
        editor().setFrame(30);
        COMPARE_NEAR(pixelOf(posed("box").origin()), seen, 1e-3);

        choose("key.auto");
        const Camera before = view().camera();
        drag(view(), {seen, seen + Vec2(20, 0), seen + Vec2(50, 0)});
        QVERIFY(undoSteps() == 1 && view().camera() == before);
        press(Qt::SHIFT | Qt::Key_Y);
        editor().setFrame(1);
        QVERIFY(view().camera() == before);
    }
};

KEYARC_TEST(SteeringTest)
#include "SteeringTest.moc"
