#include "core/io/scene/SceneFile.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QMenu>

using namespace keyarc;
using namespace keyarc::test;

class GhostTest : public WindowDriver {
    Q_OBJECT

    /// A card that passes the origin on frame 0, with a ghost every 1.5 units, over a wide floor.
    void openSlide(const QByteArray& ghosts = {}, const QByteArray& channels = {})
    {
        openScene(staged(
            R"({"id": "a", "type": "rectangle", "order": 1}, {"id": "floor", "type": "rectangle", "size": [12, 3, 1], "color": [0, 0, 0]})",
            R"({"node": "a", "property": "position.x", "keys": [{"frame": -8, "value": -6, "interpolation": "linear"}, {"frame": 8, "value": 6}]})"
                + channels,
            R"("space": "2d", "ghosts": {)" + ghosts + "},"));
        press(QKeySequence("Shift+G"));
    }

    [[nodiscard]] Vec3 placeAt(double frame) const { return worldOf(document(), "a", frame).translation(); }
    [[nodiscard]] QColor colorAt(const Vec3& point) const
    {
        return view().grab().toImage().pixelColor(int(pixelOf(point).x()), int(pixelOf(point).y()));
    }

private slots:
    void aClickGoesToTheGhostAndCtrlPinsIt()
    {
        openSlide();
        enter(view(), pixelOf({3.2, 0.3, 0}));
        VERIFY_CONTAINS(hint(), "ghost");
        click(view(), pixelOf({3.2, 0.3, 0}), Qt::ControlModifier);
        QCOMPARE(editor().clip().ghosts, std::set{4.0});
        QCOMPARE(editor().frame(), 0.0);
        click(view(), pixelOf({-4.3, 0.3, 0}));
        QCOMPARE(editor().frame(), -6.0);
        QVERIFY(editor().selection().nodes.empty());
        QVERIFY(colorAt({3.2, 0.3, 0}).red() > 80); // Ten frames away, and still shown.
        choose("ghosts.custom");
        QCOMPARE(editor().clip().ghosts, std::set({-6.0, 4.0}));
        choose("ghosts.clear");
        QVERIFY(editor().clip().ghosts.empty());
        QCOMPARE(undoSteps(), 3);
    }

    void thePresentPoseAndWhatIsInFrontWin()
    {
        openSlide(R"("step": 1)");
        click(view(), pixelOf({0.4, 0.3, 0}));
        QCOMPARE(editor().frame(), 0.0);
        QCOMPARE(editor().selection().active(), idOf(document(), "a"));
        select({"floor"});
        choose("inspector.depth");
        typeInto("Position Z", "1");
        click(view(), pixelOf({-1.6, -0.3, 0}));
        QCOMPARE(editor().frame(), 0.0);
    }

    void aDragKeysTheGhostsFrameAndStaysOnThisOne()
    {
        openSlide();
        const Document before = document();
        hold(view(), {pixelOf({3.2, 0.3, 0}), pixelOf({3.2, 2.3, 0})});
        QVERIFY(colorAt({3.2, 2.3, 0}).red() > colorAt({3.2, 2.3, 0}).blue() + 30);
        press(Qt::Key_Escape);
        release(view(), pixelOf({3.2, 2.3, 0}));
        QVERIFY(document() == before);

        drag(view(), {pixelOf({3.2, 0.3, 0}), pixelOf({3.2, 2.3, 0})});
        QCOMPARE(editor().frame(), 0.0);
        QVERIFY(!editor().autoKey() && editor().clip().unkeyed.empty());
        COMPARE_NEAR(placeAt(4), Vec3(3, 2, 0), 1e-6);
        // Y had no keys, and has not moved as a whole.
        COMPARE_NEAR(placeAt(0), Vec3::Zero(), 1e-6);
        COMPARE_NEAR(placeAt(8), Vec3(6, 0, 0), 1e-6);
        QCOMPARE(undoSteps(), 1);
        press(QKeySequence::Undo);
        QVERIFY(document() == before);
    }

    void theRotateToolTurnsAGhostAloneThoughItsAngleHadAKey()
    {
        openSlide({}, R"(, {"node": "a", "property": "rotation.z", "keys": [{"frame": -8, "value": 0}]})");
        press(Qt::Key_E);
        drag(view(), {pixelOf({-4.1, 0, 0}), pixelOf({-4.2, 0.3, 0}), pixelOf({-4.5, 0.8, 0})});
        COMPARE_NEAR(worldOf(document(), "a", -6).linear().col(0), Vec3::UnitY(), 1e-6);
        COMPARE_NEAR(posed("a").world.matrix(), Mat4::Identity(), 1e-9);
    }

    void aSpreadGhostInCameraSpaceFollowsTheMouse()
    {
        openSlide(R"("space": "camera", "spread": 10, "before": 0, "after": 1)", ',' + steady("cam", "position.y", -1));
        const Vec2 spread(0.1 * view().width(), 0);
        drag(view(), {pixelOf({1.7, 2.2, 0}) + spread, pixelOf({1.7, 1.2, 0}) + spread});
        COMPARE_NEAR(placeAt(2), Vec3(1.5, -1, 0), 1e-6);
        QVERIFY(view().grab().toImage().pixelColor(toPoint(pixelOf({1.7, 1.2, 0}) + spread).toPoint()).red() > 80);
    }

    void aSkinnedGhostIsPulledByItsLimb()
    {
        window().openFile(writeFile("arm.gltf", skinnedArm().file()));
        editor().edit("Pin", [](EditorState& state, const EditContext&) {
            state.document.scene.setNumber(Property::GhostTimes, static_cast<int>(GhostTimes::Custom));
            state.document.clips[0].edit().ghosts = {24};
        });
        view().navigate([&](Navigator& navigator) {
            navigator.lookAlong(0, 0);
            navigator.frame({Vec3(-4, -1, 0), Vec3(4, 5, 0)}, view().extent());
        });
        press(QKeySequence("Shift+G"));
        press(QKeySequence("Shift+B"));
        const Pose present = editor().pose();
        drag(view(), {pixelOf({-1.8, 2.1, 0}), pixelOf({-1.8, 1.1, 0})});
        COMPARE_NEAR(worldOf(document(), "Hand", 24).translation(), Vec3(-2, 1, 0), 1e-3);
        COMPARE_NEAR(worldOf(document(), "Elbow", 24).translation().norm(), 2, 1e-6);
        QVERIFY(editor().frame() == 0 && jointGap(editor().pose(), present) < 1e-6);
    }

    void aJointHasGhostsOfItsOwnLimb()
    {
        window().openFile(writeFile("arm.gltf", skinnedArm().file()));
        select({"Elbow"});
        const auto ghostedCorners = [this](const char* scope) {
            choose(scope);
            settle();
            const auto surfaces = view().rendered().ghosts().back().surfaces;
            return std::ranges::find_if(surfaces, [](const Surface& at) { return at.mesh != nullptr; })
                ->mesh->indices.size();
        };
        const std::size_t limb = ghostedCorners("ghosts.branch");
        QVERIFY(limb > 0 && limb < ghostedCorners("ghosts.everything"));
    }

    void ghostsFollowIkAsItIsEdited()
    {
        openScene(staged(
            R"({"id": "hip", "type": "joint"}, {"id": "knee", "type": "joint", "parent": "hip", "position": [1, 2, 0]},
            {"id": "foot", "type": "rectangle", "parent": "knee", "position": [-1, 2, 0], "ik": {"target": "goal"}}, {"id": "goal", "position": [0, 3, 0]})",
            steady("goal", "position.x", 1), R"("space": "2d",)"));
        press(QKeySequence("Shift+G"));
        select({"goal"});
        typeInto("Position Y", "2");
        const Ghost& later = view().rendered().ghosts()[1];
        COMPARE_NEAR(later.surfaces[2].toWorld.translation(), Vec3(2, 2, 0), 1e-6);
    }

    void theMenuSetsWhatIsSavedAndUndone()
    {
        openSlide();
        QMenu* menu = find<QToolButton>("Ghosts").menu();
        menu->popup(view().mapToGlobal(QPoint()));
        QTest::keyClick(&find<QComboBox>("Ghosts by"), Qt::Key_Down);
        QVERIFY(!find<QLineEdit>("Frames apart").isEnabled());
        QTest::keyClick(&find<QComboBox>("Drawn as"), Qt::Key_End);
        menu->hide();
        QVERIFY(colorAt({-5.8, 0.3, 0}).blue() < 30 && view().rendered().ghosts().size() == 2);
        VERIFY_CONTAINS(writeScene(document()), "outline");
        choose("ghosts.selection");
        QCOMPARE(std::ranges::count(view().rendered().ghosts()[0].drawn, true), 0);
        select({"a"});
        QCOMPARE(std::ranges::count(view().rendered().ghosts()[0].drawn, true), 1);
        press(QKeySequence::Undo);
        press(QKeySequence::Undo);
        QCOMPARE(view().rendered().ghosts().size(), 6);
    }

    void aMenuThatClosesEndsItsScrub()
    {
        const Document before = document();
        QMenu& menu = *find<QToolButton>("Ghosts").menu();
        menu.popup(window().mapToGlobal(QPoint(100, 100)));
        hold(find("Spread"), {{10, 10}, {60, 10}});
        QVERIFY(editor().inGesture());
        menu.close();
        QVERIFY(!editor().inGesture() && document() == before);
    }

    void ghostsOfADeletedNodeCannotBeHit()
    {
        openScene(staged(R"({"id": "a", "type": "cube"})", steady("a", "position.x", 1)));
        clickButton("view.ghosts");
        select({"a"});
        QVERIFY(!view().rendered().ghosts().empty());
        window().commands().run("node.delete");
        QVERIFY(view().rendered().ghosts().empty());
    }
};

KEYARC_TEST(GhostTest)
#include "GhostTest.moc"
