#include "core/edit/rig/RestPose.h"
#include "core/eval/rig/Symmetry.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/dope/DopeView.h"
#include "widgets/timeline/Scrubber.h"
#include "widgets/viewport/tools/RigDrags.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>
#include <QTreeWidget>

using namespace keyarc;
using namespace keyarc::test;

class RigTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Vec2 at(const QString& name) const { return pixelOf(posed(name).origin()); }
    [[nodiscard]] double pixel() const { return view().camera().unitsPerPixel(Vec3::Zero()); }
    void dragTo(const QString& name, const Vec3& place) const { drag(view(), {at(name), pixelOf(place)}); }

    void openBiped(const QByteArray& more = {})
    {
        openScene(biped(more, R"({"start": 0, "end": 24})"));
        enter(view());
        press(Qt::Key_1);
    }

    void drawChain(const std::vector<Vec3>& points)
    {
        clickButton("tool.joints");
        std::ranges::for_each(points, [&](const Vec3& point) { click(view(), pixelOf(point)); });
        press(Qt::Key_Return);
    }

private slots:
    void aTargetIsAddedDraggedAndUndone()
    {
        openBiped();
        const Pose before = editor().pose();
        click(view(), at("Ankle L"));
        useTool("ik.add");
        QCOMPARE(editor().selection().active(), idOf(document(), "Ankle L target"));
        COMPARE_NEAR(jointGap(before, editor().pose()), 0, 1e-6);

        select({});
        dragTo("Ankle L", {0.4, 0.4, 0});
        COMPARE_NEAR(posed("Ankle L").origin(), Vec3(0.4, 0.4, 0), 2 * pixel());
        QVERIFY(posed("Knee L").origin().z() > 0.2 && posed("Ankle L").world.linear().isIdentity(1e-9));
        typeInto("IK blend", "0");
        COMPARE_NEAR(jointGap(before, editor().pose()), 0, 1e-12);
        QCOMPARE(undoSteps(), 3);
        editor().history().setIndex(0);
        QVERIFY(document() == *before.document);
    }

    void aTargetOutOfReachIsMarkedOnTheTimeline()
    {
        openBiped();
        select({"Hand L"});
        useTool("ik.add");
        press(Qt::Key_S);
        typeInto("Frame", "10");
        typeInto("Position X", "1.2");
        clickButton("key.set");
        QVERIFY(posed("Hand L").reach()->fallsShort());
        auto& scrubber = find<Scrubber>();
        QTRY_VERIFY(scrubber.reachMarks().size() == 1 && scrubber.reachMarks()[0].frames == (FrameRange{1, 24}));
        moveTo(scrubber, {scrubber.timeAxis().pixelOf(12), 32});
        VERIFY_CONTAINS(hint(), "“Hand L” cannot reach");
        typeInto("Stretch", "1");
        COMPARE_NEAR(posed("Hand L").origin().x(), 1.2, 1e-9);
        QTRY_VERIFY(scrubber.reachMarks().empty());
    }

    void matchingLetsTheBlendChangeWithoutAJump()
    {
        openBiped();
        select({"Hand L"});
        useTool("ik.add");
        dragTo("Hand L", {0.5, 1.3, 0});
        const Pose solved = editor().pose();
        choose("ik.matchFk");
        typeInto("IK blend", "0");
        COMPARE_NEAR(jointGap(solved, editor().pose()), 0, 1e-6);
        select({"Shoulder L"});
        typeInto("Rotation Z", "40");
        const Pose keyed = editor().pose();
        choose("ik.matchIk");
        select({"Hand L"});
        typeInto("IK blend", "1");
        COMPARE_NEAR(jointGap(keyed, editor().pose()), 0, 1e-6);
        useTool("rig.bake");
        QVERIFY(!posed("Hand L").reach());
        COMPARE_NEAR(posed("Hand L").origin(), keyed.of(idOf(document(), "Hand L")).origin(), 0.5);
    }

    void aPlantsBarIsDraggedAndDeleted()
    {
        openBiped();
        select({"Ankle L"});
        useTool("plant.add", {{"From", "4"}, {"To", "10"}});
        press(QKeySequence("Ctrl+Tab"));
        auto& sheet = find<DopeView>();
        const DopeRow row = sheet.rows().at(0);
        const auto on = [&](double frame) { return Vec2(sheet.timeAxis().pixelOf(frame), row.top + row.height / 2.0); };
        const auto timing = [&] {
            const Plant& plant = editor().clip().plants.at(0);
            return Vec4(plant.easeIn, plant.start, plant.end, plant.easeOut);
        };
        drag(sheet, {on(7), on(10.2)});
        COMPARE_NEAR(timing(), Vec4(2, 7, 13, 2), 0);
        drag(sheet, {on(13), on(16)});
        drag(sheet, {on(5), on(3)});
        COMPARE_NEAR(timing(), Vec4(4, 7, 16, 2), 0);

        typeInto("Frame", "9");
        dragTo("Ankle L", {0.3, 0.3, 0});
        COMPARE_NEAR(worldOf(document(), "Ankle L", 15.5).translation(), Vec3(0.3, 0.3, 0), 2 * pixel());
        QCOMPARE(editor().selection().active(), idOf(document(), "Ankle L target"));
        click(sheet, on(10));
        press(Qt::Key_Delete);
        QVERIFY(editor().clip().plants.empty() && undoSteps() == 6);
    }

    void aPullKeysTheChainAndKeepsPins()
    {
        openBiped();
        clickButton("tool.pull");
        doubleClick(view(), at("Ankle L"));
        select({});
        const Affine ankle = posed("Ankle L").world;
        dragTo("Hips", {0, 0.7, 0});
        COMPARE_NEAR(posed("Hips").origin().y(), 0.7, 2 * pixel());
        COMPARE_NEAR(posed("Ankle L").world.matrix(), ankle.matrix(), 1e-6);
        QVERIFY(editor().clip().animates({idOf(document(), "Knee L"), Property::Rotation}));

        hold(view(), {at("Hand R"), pixelOf({-1, 0.9, 0})});
        QVERIFY(posed("Hand R").origin().x() > -0.85);
        press(Qt::Key_Up);
        press(Qt::Key_Up);
        release(view(), pixelOf({-1, 0.9, 0}));
        COMPARE_NEAR(posed("Hand R").origin(), Vec3(-1, 0.9, 0), 2 * pixel());
        QVERIFY(editor().clip().unkeyed.empty() && undoSteps() == 3);
    }

    void aLimitIsDraggedAndBindsTheSolve()
    {
        openBiped();
        press(Qt::Key_7);
        select({"Elbow L"});
        choose("limits.hinge");
        COMPARE_NEAR(posed("Elbow L").values.vector(Property::LimitMax), Vec3::Zero(), 0);
        const LimitArc arc = editedLimits(editor(), view().camera()).at(0);
        drag(view(), {pixelOf(arc.at(-150)), pixelOf(arc.at(-120)), pixelOf(arc.at(-90))}, Qt::ControlModifier);
        COMPARE_NEAR(posed("Elbow L").values.vector(Property::LimitMin), Vec3(0, -90, 0), 0);
        select({"Hand L"});
        useTool("ik.add");
        dragTo("Hand L", {0.3, 1.5, 0});
        COMPARE_NEAR((posed("Hand L").origin() - posed("Shoulder L").origin()).norm(), 0.3 * std::sqrt(2), 1e-6);
    }

    void aSkeletonIsDrawnMirroredBoundAndPainted()
    {
        openScene(R"("nodes": [{"id": "Body", "type": "cube", "size": [4, 2, 1], "position": [0, 0, 3]}])");
        enter(view());
        press(Qt::Key_1);
        drawChain({{0, 0, 0}, {0.6, 0.2, 0}, {1.6, 0.2, 0}});
        COMPARE_NEAR(posed("Joint 3").origin(), Vec3(1.6, 0.2, 3), 2 * pixel());
        QVERIFY(editor().isResting());
        dragTo("Joint 3", {1.8, 0, 3});
        select({"Joint 2"});
        useTool("rig.mirror");
        COMPARE_NEAR(restPose(document()).of(idOf(document(), "Joint 3 R")).origin(), Vec3(-1.8, 0, 3), 4 * pixel());

        select({"Body"});
        choose("skin.bind");
        QTRY_VERIFY(posed("Body").node->skin && !editor().isResting());
        const Document bound = document();
        const auto totalOf = [&](int slot) {
            const Mesh& mesh = *posed("Body").node->mesh;
            return (mesh.joints.array() == slot).select(mesh.weights, 0.F).sum();
        };
        clickButton("tool.weights");
        click(view(), at("Joint 2 L"));
        QVERIFY(document() == bound);
        const float before = totalOf(1);
        const std::vector<Vec2> stroke{pixelOf({-1.5, 0.7, 3}), pixelOf({-0.5, 0.7, 3})};
        drag(view(), stroke);
        const float added = totalOf(1);
        drag(view(), stroke, Qt::ControlModifier);
        QVERIFY(added > before + 1 && totalOf(1) < added - 0.5);
        editor().history().setIndex(undoSteps() - 2);
        QVERIFY(document() == bound);
    }

    void aDrawingIsRiggedInItsPlane_data()
    {
        QTest::addColumn<bool>("skinned");
        QTest::newRow("a cut-out") << false;
        QTest::newRow("a picture that bends") << true;
    }

    void aDrawingIsRiggedInItsPlane()
    {
        QFETCH(bool, skinned);
        openFlatSceneInUnits();
        QImage picture(20, 80, QImage::Format_RGB32);
        picture.fill(Qt::red);
        QVERIFY(picture.save(pathOf("Leg.png")));
        window().openFile(pathOf("Leg.png"));
        typeInto("Size Y", "4");
        drawChain({{0, 2, 0}, {0, 0, 0}, {0, -2, 0}});
        const Document named = document();
        for (int index = 0; const char* name : {"Foot", "Knee", "Hip"}) {
            select({named.nodes[4 - index++]->name});
            editor().perform("node.rename", {{"name", name}});
        }
        select({"Leg", skinned ? "Hip" : "Knee"});
        choose(skinned ? "skin.bind" : "node.parent");
        select({"Foot"});
        useTool("ik.add");
        const Vec3 foot = posed("Hip").origin() + Vec3(0, -2, 0);
        dragTo("Foot", foot);
        COMPARE_NEAR(posed("Foot").origin(), foot, 2 * pixel());
        COMPARE_NEAR(posed("Knee").origin().x(), std::sqrt(3), 0.1);
        const Box3 box = vertexBounds(editor().pose(), posed("Leg"));
        QVERIFY(box.sizes().z() < 1e-9 && box.max().x() > 1.7);
        dragTo("Foot pole", {-3, 1, 0});
        QVERIFY(posed("Knee").origin().x() < -1.5 && posed("Knee").world.linear()(2, 2) > 0.999);
    }

    void theRestPoseIsEditedApartFromTheKeys()
    {
        openBiped();
        select({"Elbow L"});
        typeInto("Rotation Z", "90");
        press(Qt::Key_S);
        const Clip keyed = editor().clip();
        choose("rest.edit");
        COMPARE_NEAR(posed("Hand L").origin(), Vec3(0.8, 1.5, 0), 1e-12);
        typeInto("Position X", "0.5");
        COMPARE_NEAR(posed("Elbow L").values.vector(Property::Position), Vec3(0.5, 0, 0), 1e-12);
        typeInto("Frame", "3");
        QVERIFY(!editor().isResting() && editor().clip() == keyed);
        COMPARE_NEAR(posed("Hand L").origin(), Vec3(0.7, 1.8, 0), 1e-12);
    }

    void deletingAClipAtRestShowsTheOneThatRemains_data()
    {
        QTest::addColumn<int>("deleted");
        QTest::newRow("first") << 0;
        QTest::newRow("last") << 1;
    }

    void deletingAClipAtRestShowsTheOneThatRemains()
    {
        QFETCH(const int, deleted);
        openBiped();
        select({"Elbow L"});
        press(Qt::Key_S);
        choose("clip.add");
        const Document both = document();
        editor().setClip(deleted);
        choose("rest.edit");
        choose("clip.delete");
        QCOMPARE(std::ssize(document().clips), 1);
        QVERIFY(editor().clip() == *both.clips[1 - deleted]);
        QVERIFY(!editor().isResting());
        choose("edit.undo");
        QVERIFY(document() == both);
        QCOMPARE(editor().clipIndex(), deleted);
    }

    void constraintsAreAddedAndALoopIsRefused()
    {
        openBiped(R"({"id": "Cup", "type": "cube", "position": [0, 1.8, 2], "size": [0.1, 0.1, 0.1]})");
        select({"Head", "Cup"});
        useTool("constrain.aim", {{"Limit", "30"}});
        select({"Cup"});
        typeInto("Position X", "2");
        COMPARE_NEAR(posed("Head").world.linear().col(2), turnAbout(Vec3::UnitY(), 30) * Vec3::UnitZ(), 1e-9);

        const Document before = document();
        select({"Cup", "Head"});
        choose("constrain.parent");
        QVERIFY(document() == before);
        QVERIFY2(message().contains("“Cup”") && message().contains("“Head”"), qPrintable(message()));

        typeInto("Frame", "5");
        select({"Cup", "Hand L"});
        choose("constrain.parent");
        QCOMPARE(find<QComboBox>("Parent now").currentText(), "Hand L");
        select({"Toe L", "Cup"});
        useTool("constrain.position");
        typeInto("Frame", "9");
        select({"Hand L"});
        press(Qt::Key_S);
        typeInto("Frame", "12");
        typeInto("Position Y", "1");
        COMPARE_NEAR(posed("Cup").origin(), Vec3(2, 2.8, 2), 1e-9);
        COMPARE_NEAR(posed("Toe L").origin(), Vec3(0.15, 1, 0.2), 1e-9);
        select({"Toe L"});
        dragTo("Toe L", {0.5, 0.5, 0.2});
        COMPARE_NEAR(posed("Toe L").origin(), Vec3(0.5, 0.5, 0.2), 2 * pixel());

        // The key of a change of parent moves only in time.
        select({"Cup"});
        const LineId line{{{idOf(document(), "Cup"), Property::ParentSource}}};
        drag(curves(), {plotOf(line).keyPixel(1), plotOf(line).pixelOf(7, 3)});
        const Key key = curveOf("Cup", Property::ParentSource).keys.key(1);
        QVERIFY(key.frame == 7 && key.value.x() == idOf(document(), "Hand L"));
    }

    void aNodeTurnsWithAnotherAndIsLetGo()
    {
        openBiped(R"({"id": "Cup", "position": [1, 0, 0]}, {"id": "Tray"})");
        select({"Tray"});
        press(Qt::Key_S);
        typeInto("Frame", "20");
        typeInto("Rotation Z", "90");
        clickButton("key.set");
        typeInto("Frame", "0");
        select({"Head", "Tray"});
        useTool("constrain.rotation");
        select({"Cup", "Tray"});
        choose("constrain.parent");
        typeInto("Frame", "10");
        choose("constrain.release");
        typeInto("Frame", "20");
        COMPARE_NEAR(posed("Head").world.linear().col(0), Vec3::UnitY(), 1e-9);
        COMPARE_NEAR(posed("Cup").origin(), Vec3(1, 1, 0).normalized(), 1e-9);
    }

    void deletingPartOfALimbLeavesNoStrayControl_data()
    {
        QTest::addColumn<QString>("deleted");
        QTest::newRow("the target") << "Ankle L target";
        QTest::newRow("the leg") << "Thigh L";
    }

    void deletingPartOfALimbLeavesNoStrayControl()
    {
        QFETCH(QString, deleted);
        openBiped();
        select({"Ankle L"});
        useTool("ik.add");
        const Document rigged = document();
        select({deleted});
        choose("node.delete");
        QVERIFY(!document().findByName("Ankle L target") && !document().findByName("Ankle L pole"));
        choose("edit.undo");
        QVERIFY(document() == rigged);
    }

    void framingAJointShowsAllBelowIt()
    {
        openBiped();
        select({"Hips"});
        press(Qt::Key_F);
        for (const QString name : {"Head", "Hand L", "Toe R"}) {
            QVERIFY2(view().rect().contains(toPoint(at(name)).toPoint()), qPrintable(name));
        }
    }

    void aPoseIsPastedMirroredAtThePlayhead()
    {
        openBiped();
        select({"Shoulder L"});
        typeInto("Rotation Z", "90");
        choose("pose.copy");
        choose("pose.pasteMirrored");
        COMPARE_NEAR(posed("Hand R").origin(), Vec3(-0.2, 2.1, 0), 1e-9);
    }

    void aRestartsJumpIsMarkedOnTheTimeline()
    {
        openScene(
            R"("nodes": [{"id": "arm", "rotation": [0, 0, 160], "limits": {"min": [0, 0, -160], "max": [0, 0, 170]}},
            {"id": "tip", "parent": "arm", "position": [1, 0, 0], "ik": {"target": "goal", "chain": 1}},
            {"id": "wheel"}, {"id": "goal", "parent": "wheel", "position": [1, 0, 0]}], "clips": [{"channels": [
            {"node": "wheel", "property": "rotation.z", "keys": [{"frame": 0, "value": 140}, {"frame": 40, "value": 240}]}]}])");
        auto& scrubber = find<Scrubber>();
        QTRY_COMPARE(std::ranges::count(scrubber.reachMarks(), ReachMark::Jumps, &ReachMark::kind), 1);
        const double frame = std::ranges::find(scrubber.reachMarks(), ReachMark::Jumps, &ReachMark::kind)->frames.start;
        moveTo(scrubber, {scrubber.timeAxis().pixelOf(frame), 32});
        VERIFY_CONTAINS(hint(), "“tip” jumps");
    }

    void aPairIsCorrectedInTheList()
    {
        openBiped();
        select({"Toe L"});
        onDialog([](QWidget& dialog) {
            QCOMPARE(dialog.findChild<QTreeWidget*>()->currentItem()->text(1), "Toe R");
            QTest::keyClick(dialog.findChild<QComboBox*>("Partner"), Qt::Key_Down);
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        choose("rig.pairs");
        const NodeId toe = idOf(document(), "Toe L");
        QCOMPARE(symmetryOf(document(), editor().clip(), toe).partnerOf(toe), toe);
        QCOMPARE(undoSteps(), 1);
    }

    void aSelectionSetIsSavedAndRecalled()
    {
        openBiped();
        select({"Hand L", "Toe R"});
        const Selection chosen = editor().selection();
        onDialog([](QWidget& dialog) {
            QTest::keyClicks(dialog.findChild<QLineEdit*>(), "Ends & <b>");
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        choose("set.create");
        select({"Head"});
        QMenu* menu = find<QToolButton>("Sets").menu();
        menu->popup({});
        QCOMPARE(menu->actions().at(1)->text(), "Ends && <b>");
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().at(1)).center());
        QVERIFY(editor().selection() == chosen);
        QVERIFY(readScene(writeScene(document())).document.sets == document().sets);
    }
};

KEYARC_TEST(RigTest)
#include "RigTest.moc"
