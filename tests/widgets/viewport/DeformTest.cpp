#include "core/eval/surface/PosedGrid.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/NumberField.h"
#include "widgets/keys/dope/DopeTree.h"

#include <QComboBox>

using namespace keyarc;
using namespace keyarc::test;

class DeformTest : public WindowDriver {
    Q_OBJECT

    /// A rectangle of 6×4 in a 2D scene.
    void openCard(const QByteArray& more = {})
    {
        openScene(
            R"("space": "2d", "nodes": [{"id": "Card", "type": "rectangle", "size": [6, 4, 1], "color": [1, 0, 0]})"
            + more + R"(], "clips": [{"start": 1, "end": 21}])");
        view().navigate([&](Navigator& camera) { camera.frame({Vec3(-7, -5, 0), Vec3(7, 5, 0)}, view().extent()); });
        select({"Card"});
        enter(view());
    }

    [[nodiscard]] Vec3 point(const QString& name, int index) const { return controlPoints(posed(name)).col(index); }
    [[nodiscard]] Box3 boundsOf(const QString& name) const { return vertexBounds(editor().pose(), posed(name)); }
    void dragPoint(const QString& name, int index, const Vec3& by) const
    {
        drag(view(), {pixelOf(point(name, index)), pixelOf(point(name, index) + by)});
    }
    [[nodiscard]] QColor colorAt(const Vec3& place) const
    {
        settle();
        return view().grab().toImage().pixelColor(toPoint(pixelOf(place)).toPoint());
    }

    void requireSavedWhole() const
    {
        const Loaded read = readScene(writeScene(document()));
        QCOMPARE(read.warnings, QStringList());
        QCOMPARE(differenceBetween(document(), read.document), QString());
        COMPARE_NEAR(verticesOf(read.document, document().node(1).name, 6),
                     verticesOf(document(), document().node(1).name, 6), 0);
        QVERIFY(read.document.clips == document().clips);
    }

private slots:
    void aPointIsDraggedDrawnKeyedResetAndUndone()
    {
        openCard();
        press(QKeySequence("Shift+X"));
        press(Qt::Key_S);
        typeInto("Frame", "21");
        QVERIFY(colorAt({3.5, 2.2, 0}) != Qt::red);
        dragPoint("Lattice", 8, {2, 1, 0});
        COMPARE_NEAR(boundsOf("Card").max(), Vec3(5, 3, 0), 1e-5);
        QCOMPARE(colorAt({3.5, 2.2, 0}), Qt::red);
        press(Qt::Key_S);
        typeInto("Frame", "11");
        COMPARE_NEAR(boundsOf("Card").max(), Vec3(4, 2.5, 0), 1e-5);
        requireSavedWhole();

        choose("grid.reset");
        COMPARE_NEAR(boundsOf("Card").max(), Vec3(3, 2, 0), 1e-6);
        press(Qt::Key_Delete);
        VERIFY_CONTAINS(message(), "cannot be deleted");
        QCOMPARE(undoSteps(), 5);
        editor().history().setIndex(0);
        QVERIFY(document().node(1).lattices.empty() && document().nodes.size() == 1);
    }

    void pointsAreBoxedAndTakeEachGizmo()
    {
        openCard();
        choose("add.lattice");
        // The box starts on the card, which must not move.
        drag(view(), {pixelOf({-2.5, 1.5, 0}), pixelOf({3.5, 2.5, 0})});
        click(view(), pixelOf(point("Lattice", 6)), Qt::ShiftModifier);
        QCOMPARE(editor().selection().points, std::vector({6, 7, 8}));
        const auto dragHandle = [&](AxisLock wanted, const std::function<Vec2(const Vec2&)>& end) {
            const auto handles = view().gizmo().value_or(Gizmo()).handles();
            const Vec2 grip = std::ranges::find(handles, wanted, &GizmoHandle::constraint)->points.back();
            drag(view(), {grip, (grip + end(grip)) / 2, end(grip)});
        };
        const Vec2 middle = pixelOf({0, 2, 0});
        press(Qt::Key_R);
        dragHandle({AxisLock::Axis, 0}, [&](const Vec2& grip) -> Vec2 { return (grip + middle) / 2; });
        COMPARE_NEAR(point("Lattice", 8), Vec3(1.5, 2, 0), 1e-5);
        choose("transform.rotate");
        type("90");
        press(Qt::Key_Return);
        COMPARE_NEAR(point("Lattice", 8), Vec3(0, 3.5, 0), 1e-5);
        press(Qt::Key_W);
        dragHandle({AxisLock::Axis, 0}, [&](const Vec2& grip) -> Vec2 { return grip + pixelOf({1, 2.5, 0}) - middle; });
        COMPARE_NEAR(point("Lattice", 6), Vec3(1, 0.5, 0), 1e-5);
        typeInto("Point ×3 Y", "0");
        COMPARE_NEAR(point("Lattice", 8), Vec3(1, 2, 0), 1e-5);
        COMPARE_NEAR(posed("Card").origin(), Vec3::Zero(), 0);
    }

    void aClickSkipsTheHiddenInsideOfACrowdedLattice()
    {
        openScene(R"("nodes": [{"id": "Cage", "type": "lattice", "resolution": [11, 11, 11], "size": [4, 4, 4]}])");
        select({"Cage"});
        const Vec3 centre = point("Cage", 665);
        click(view(), pixelOf(centre));
        for (const int index : editor().selection().points) {
            COMPARE_NEAR((point("Cage", index) - centre).cwiseAbs().maxCoeff(), 2, 1e-9);
        }
        select({"Cage"});
        click(view(), pixelOf(point("Cage", 1330)));
        QCOMPARE(editor().selection().points, std::vector{1330});
    }

    void aLatticeIsOneRowOfTheDopeSheet()
    {
        openCard();
        choose("add.lattice");
        click(view(), pixelOf(point("Lattice", 0)));
        press(Qt::Key_S);
        press(QKeySequence("Ctrl+Tab"));
        auto& tree = find<DopeTree>();
        const std::vector<DopeRow> rows = tree.rowsBetween(0, 1000);
        QCOMPARE(rows.size(), 2); // With the summary.
        QCOMPARE(rows[1].last - rows[1].first, 18);
        doubleClick(*tree.viewport(), {80, rows[1].top + 8});
        QCOMPARE(tree.rowsBetween(0, 1000).size(), 3);
        QCOMPARE(tree.topLevelItem(1)->child(0)->child(3)->text(0), "Point 2,1 Y");
    }

    void theResolutionKeepsTheShapeOrNamesItsLimit()
    {
        openCard();
        choose("add.lattice");
        dragPoint("Lattice", 7, {0, 2, 0});
        const Eigen::Matrix3Xd before = verticesOf(document(), "Card");
        typeInto("Resolution X", "5");
        useTool("grid.resolution", {{"Points Y", "9"}});
        QCOMPARE(posed("Lattice").values.pointCount(), 45);
        QVERIFY((verticesOf(document(), "Card") - before).cwiseAbs().maxCoeff() < 1e-5);
        typeInto("Resolution X", "99999");
        VERIFY_CONTAINS(message(), "limit of 128");
        QCOMPARE(find<NumberField>("Resolution X").value(), 5);
    }

    void scrubbingTheResolutionMayTakeAwayTheChosenPoint()
    {
        openCard();
        choose("add.lattice");
        dragPoint("Lattice", 8, {0, 2, 0});
        auto& offset = find<NumberField>("Point 3,3 Y");
        const double before = offset.value();
        auto& rows = find<NumberField>("Resolution Y");
        QTest::mousePress(&rows, Qt::LeftButton, {}, {45, 8});
        for (const int x : {35, 20, 15}) {
            QTest::mouseMove(&rows, {x, 8});
        }
        QCOMPARE(posed("Lattice").values.pointCount(), 6);
        QCOMPARE(offset.value(), before);
        QTest::mouseRelease(&rows, Qt::LeftButton, {}, {15, 8});
        QVERIFY(editor().selection().points.empty());
        choose("edit.undo");
        QCOMPARE(find<NumberField>("Point 3,3 Y").value(), before);
    }

    void aSmoothJoinStaysInLineAsItsNeighbourIsDragged()
    {
        openCard();
        choose("add.lattice");
        useTool("grid.regions");
        QCOMPARE(posed("Lattice").values.vector(Property::Resolution), Vec3(7, 3, 1));
        dragPoint("Lattice", 18, {0.5, 1, 0});
        COMPARE_NEAR(point("Lattice", 17), Vec3(0, 2, 0), 1e-6);
        COMPARE_NEAR(point("Lattice", 16), Vec3(-1.5, 1, 0), 1e-5);
        click(find("Smooth joins"), {6, 8});
        dragPoint("Lattice", 18, {0, 1, 0});
        COMPARE_NEAR(point("Lattice", 16), Vec3(-1.5, 1, 0), 1e-5);
        requireSavedWhole();
    }

    void anObjectIsPushedThroughASharedLatticeAndLeavesIt()
    {
        openCard(
            R"(, {"id": "Ball", "type": "ellipse", "position": [-6, 0, 0]}, {"id": "Gate", "type": "lattice", "resolution": [2, 2, 1],
            "size": [2, 2, 2], "offsets": [[0, 1, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0]]})");
        select({"Card", "Ball", "Gate"});
        choose("lattice.attach");
        select({"Gate"});
        QCOMPARE(find<NumberField>("Falloff").text(), "None");
        typeInto("Falloff", "1");
        COMPARE_NEAR(boundsOf("Ball").center(), Vec3(-6, 0, 0), 1e-6);
        select({"Ball"});
        typeInto("Position X", "0");
        COMPARE_NEAR(boundsOf("Ball").center(), Vec3(0, 2, 0), 1e-6);
        QVERIFY(boundsOf("Card").max().y() > 2.9);

        choose("add.lattice");
        select({"Ball"});
        clickButton("Raise Lattice");
        QCOMPARE(document().node(2).lattices, std::vector({4, 3}));
        clickButton("Leave Gate");
        COMPARE_NEAR(boundsOf("Ball").center(), Vec3::Zero(), 1e-6);
        clickButton("Select Lattice");
        QCOMPARE(editor().selection().active(), 4);
    }

    void aSweepTravelsTheLengthOfTheSelection()
    {
        openCard();
        choose("lattice.sweep");
        for (const auto& [frame, height] : {std::pair("1", 4.0), std::pair("11", 6.0), std::pair("21", 4.0)}) {
            typeInto("Frame", frame);
            COMPARE_NEAR(boundsOf("Card").sizes(), Vec3(6, height, 0), 1e-5);
        }
    }

    void aTemplateIsSavedAndUsedInAnotherScene()
    {
        openCard();
        useTool("template.taper", {{"Amount", "150"}});
        COMPARE_NEAR(point("Lattice", 8), Vec3(0.75, 2, 0), 1e-9);
        onDialog([](QWidget& dialog) {
            QTest::keyClicks(dialog.findChild<QLineEdit*>(), "../100% <b>roof");
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        choose("template.save");
        openWindow();
        openCard();
        typeInto("Size X", "8");
        useTool("template.saved", {}, [] {
            QCOMPARE(QApplication::activeModalWidget()->findChild<QComboBox*>()->currentText(), "../100% <b>roof");
        });
        COMPARE_NEAR(point("Lattice", 8), Vec3(1, 2, 0), 1e-9);
        QCOMPARE(undoSteps(), 2);
    }

    void aWaveAndASpringMoveItWithoutKeys()
    {
        openCard();
        choose("grid.wave");
        QVERIFY(editor().clip().channels.empty());
        QVERIFY((verticesOf(document(), "Card", 1) - verticesOf(document(), "Card", 7)).cwiseAbs().maxCoeff() > 0.3);
        typeInto("Wave height Y", "0");
        choose("grid.spring");
        select({"Card"});
        press(Qt::Key_S);
        typeInto("Frame", "5");
        typeInto("Position Y", "2");
        clickButton("Key Position");
        const auto wobble = [&](double frame) {
            return (verticesOf(document(), "Card", frame) - verticesOf(document(), "Card", 500)).cwiseAbs().maxCoeff();
        };
        QVERIFY(wobble(6) > 0.1 && wobble(80) < 1e-4);
        requireSavedWhole();
    }

    void squashFollowsTheMouseOrWhatIsTyped()
    {
        openCard();
        press(QKeySequence("Shift+Q"));
        moveTo(view(), {60, 160});
        QVERIFY(boundsOf("Card").sizes().y() < 3);
        type("0.5");
        press(Qt::Key_Return);
        COMPARE_NEAR(boundsOf("Card").sizes(), Vec3(12, 2, 0), 1e-6);
        QCOMPARE(undoSteps(), 1);
    }

    void anAmountThatIsTypedAgainKeysAHold()
    {
        openCard();
        clickButton("key.auto");
        typeInto("Frame", "5");
        typeInto("Squash", "1");
        typeInto("Frame", "9");
        enter(view());
        press(QKeySequence("Shift+Q"));
        type("1");
        press(Qt::Key_Return);
        QCOMPARE(framesOf(document(), {{idOf(document(), "Card"), Property::Squash}}), std::vector({5.0, 9.0}));
    }

    void aModelThatLiesOnItsSideSquashesDownward()
    {
        openScene(R"("nodes": [{"id": "Box", "type": "cube", "rotation": [-90, 0, 0]}])");
        select({"Box"});
        enter(view());
        press(QKeySequence("Shift+Q"));
        type("0.25");
        press(Qt::Key_Return);
        COMPARE_NEAR(boundsOf("Box").sizes(), Vec3(2, 0.25, 2), 1e-6);
    }

    void aShapeKeyIsDraggedNamedKeyedAndDeleted()
    {
        openCard();
        press(QKeySequence("Shift+M"));
        typeInto("Soft radius", "1.5");
        drag(view(), {pixelOf({3, 2, 0}), pixelOf({4, 3, 0})});
        COMPARE_NEAR(boundsOf("Card").max(), Vec3(4, 3, 0), 1e-3);
        COMPARE_NEAR(verticesOf(document(), "Card").col(65 * 65 - 9), Vec3(2.75, 2.5, 0), 1e-3);
        click(find("Shape name"), {20, 10});
        press(QKeySequence::SelectAll);
        type("Ear <b>");
        press(Qt::Key_Return);
        clickButton("Done");
        clickButton("Key Ear <b>");
        typeInto("Frame", "11");
        typeInto("Ear <b>", "0");
        clickButton("Key Ear <b>");
        COMPARE_NEAR(verticesOf(document(), "Card", 6).rightCols<1>(), Vec3(3.5, 2.5, 0), 1e-3);
        requireSavedWhole();

        clickButton("Edit Ear <b>");
        COMPARE_NEAR(boundsOf("Card").max(), Vec3(4, 3, 0), 1e-3);
        choose("shape.remove");
        QVERIFY(!document().node(1).mesh && editor().clip().channels.empty());
        press(QKeySequence::Undo);
        QCOMPARE(editor().selection().shape, 0);
        enter(view());
        press(Qt::Key_Escape);
        COMPARE_NEAR(boundsOf("Card").max(), Vec3(3, 2, 0), 1e-6);
    }

    void anImportedMorphTargetIsEditedTheSameWay()
    {
        openScene(
            R"("space": "2d", "nodes": [{"id": "m", "type": "mesh", "mesh": 0}], "meshes": [{"positions": [0, 0, 0, 2, 0, 0, 0, 2, 0],
            "indices": [0, 1, 2], "morphs": [{"name": "Wide", "positions": [0, 0, 0, 0.25, 0, 0, 0, 0, 0]}]}])");
        select({"m"});
        clickButton("Edit Wide");
        drag(view(), {pixelOf({2.25, 0, 0}), pixelOf({2.25, 1, 0})});
        COMPARE_NEAR(document().node(1).mesh->morphs[0].positions.col(1).cast<double>(), Vec3(0.25, 1, 0), 1e-3);
        choose("shape.subdivide");
        QCOMPARE(document().node(1).mesh->morphs[0].positions.cols(), 6);
    }

    void aShapeFromAnotherMeshReportsItsError()
    {
        openScene(
            R"("nodes": [{"id": "Cube", "type": "cube"}, {"id": "Ball", "type": "sphere", "position": [3, 0, 0], "size": [2, 2, 2]}])");
        select({"Cube", "Ball"});
        useTool("shape.from");
        VERIFY_CONTAINS(message(), "% of the size apart");
        COMPARE_NEAR(boundsOf("Cube").sizes(), Vec3::Constant(2), 0.01);
        QCOMPARE(find<NumberField>("Ball").value(), 1);
    }

    void aPatchIsEditedAndKeyedAsALatticeIs()
    {
        openScene(R"("clips": [{"start": 1, "end": 21}])");
        choose("add.patchCylinder");
        choose("view.frameSelected");
        enter(view());
        press(Qt::Key_S);
        clickButton("key.auto");
        typeInto("Frame", "21");
        const Vec3 before = point("Cylinder", 27);
        dragPoint("Cylinder", 27, {0, 0.3, 0});
        QCOMPARE(editor().selection().points, std::vector({27, 35})); // Both sides of the seam.
        COMPARE_NEAR(point("Cylinder", 27), point("Cylinder", 35), 1e-9);
        const Vec3 after = point("Cylinder", 27);
        typeInto("Weight ×2", "3");
        typeInto("Frame", "11");
        COMPARE_NEAR(point("Cylinder", 35), (before + after) / 2, 1e-9);
        QVERIFY(before != after && posed("Cylinder").values.numbers(Property::PointWeights)[35] == 2);
        typeInto("Degree V", "1");
        QCOMPARE(posed("Cylinder").values.length(Property::KnotsV), 2);
        useTool("grid.resolution", {{"Points Y", "6"}});
        QCOMPARE(posed("Cylinder").values.pointCount(), 9 * 6);
        requireSavedWhole();
    }

    void anOutlineIsDrawnFilledStrokedAndKeyed()
    {
        openCard();
        choose("add.outline");
        for (const Vec3& place : {Vec3(-2, 0, 0), Vec3(0, -3, 0), Vec3(6, 0, 0), Vec3(0, 3, 0), Vec3(-2, 0, 0)}) {
            click(view(), pixelOf(place));
        }
        COMPARE_NEAR(posed("Outline").origin(), Vec3(1, 0, 0), 1e-6);
        typeInto("Stroke width", "1");
        COMPARE_NEAR(colorAt({-0.5, -0.5, 0}).greenF(), 0.7, 0.005);
        COMPARE_NEAR(colorAt({-2.35, 0.25, 0}).greenF(), 0.95, 0.005);
        QCOMPARE(colorAt({-2.8, 0.5, 0}), Qt::red);

        enter(view());
        press(Qt::Key_S);
        typeInto("Frame", "21");
        dragPoint("Outline", 2, {-2, 0, 0});
        press(Qt::Key_S);
        typeInto("Frame", "11");
        COMPARE_NEAR(boundsOf("Outline").max().x(), 5.5, 0.01);
        QTest::keyClick(&find<QComboBox>("Curve"), Qt::Key_End);
        const double light = boundsOf("Outline").max().x();
        typeInto("Weight 3", "1000");
        QVERIFY(light < 4.5 && boundsOf("Outline").max().x() > 5.45);
        requireSavedWhole();
    }

    void aTrailFollowsAPickedVertex()
    {
        openCard();
        choose("grid.wave");
        select({"Card"});
        choose("trails.pickPoint");
        moveTo(view(), pixelOf({2.5, 0, 0}));
        press(Qt::Key_Return);
        const int vertex = document().node(1).tracedVertex();
        QVERIFY(vertex >= 0);
        const Trail::Mark dot = window().viewports().trails().shown().at(0).trail.dots.at(6);
        COMPARE_NEAR(dot.point, verticesOf(document(), "Card", dot.grip.frame).col(vertex), 1e-6);
    }

    void anExampleOpensAndMoves_data()
    {
        QTest::addColumn<QString>("example");
        QTest::addColumn<QString>("node");
        QTest::newRow("sweep") << "swept-lattice" << "Hose";
        QTest::newRow("flag") << "waving-flag" << "Top stripe";
    }

    void anExampleOpensAndMoves()
    {
        QFETCH(QString, example);
        QFETCH(QString, node);
        choose("file.example." + example);
        QVERIFY((verticesOf(document(), node, 1) - verticesOf(document(), node, 36)).cwiseAbs().maxCoeff() > 0.2);
        VERIFY_CONTAINS(window().windowTitle(), "Untitled");
    }
};

KEYARC_TEST(DeformTest)
#include "DeformTest.moc"
