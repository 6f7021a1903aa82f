#include "tests/support/WindowDriver.h"

#include <QComboBox>

using namespace keyarc;
using namespace keyarc::test;

class ShadingModeTest : public WindowDriver {
    Q_OBJECT

    /// A red box that no light reaches, seen from the front.
    void openDarkBox()
    {
        openScene(staged(R"({"id": "box", "type": "cube", "color": [1, 0, 0], "size": [4, 4, 4]},
            {"id": "sun", "type": "light", "rotation": [0, 180, 0]})",
                         {}, R"("ambient": 0, "pictureWidth": 100, "pictureHeight": 100,)"));
        for (const char* id : {"view.camera", "view.grid", "view.markers"}) {
            clickButton(id);
        }
        enter(view());
    }

    [[nodiscard]] QColor shownAt(const Vec3& point) const
    {
        return refinedView().pixelColor(toPoint(pixelOf(point)).toPoint());
    }

    /// The brightest red within a few pixels to either side.
    [[nodiscard]] int brightestNear(const Vec3& point) const
    {
        const QImage picture = refinedView();
        int most = 0;
        for (int step = -3; step <= 3; ++step) {
            most = std::max(most, picture.pixelColor(toPoint(pixelOf(point)).toPoint() + QPoint(step, 0)).red());
        }
        return most;
    }

private slots:
    void oneKeyGoesThroughTheModes()
    {
        openDarkBox();
        QCOMPARE(shownAt({1, 0, 2}), QColor(Qt::black));
        press(Qt::Key_Z);
        QVERIFY(shownAt({1, 0, 2}).red() > 200 && shownAt({1, 0, 2}).green() == 0);
        press(Qt::Key_Z);
        QCOMPARE(brightestNear({1, 1, 2}) + brightestNear({1, -1, 2}), 0); // A face has no diagonal.
        QVERIFY(brightestNear({2, 0, 2}) > 100);
        press(Qt::Key_Z);
        QCOMPARE(shownAt({1, 0, 2}), QColor(235, 235, 235));
        press(Qt::Key_Z);
        QCOMPARE(shownAt({1, 0, 2}), QColor(Qt::black));
        QCOMPARE(undoSteps(), 0);
    }

    void eachViewKeepsItsModeWithTheScene()
    {
        openDarkBox();
        choose("shading.silhouette");
        choose("view.second");
        enter(window().viewports().view(1));
        choose("shading.solid");
        answerFileDialog(pathOf("modes.keyarc"));
        choose("file.saveAs");
        openWindow();
        window().openFile(pathOf("modes.keyarc"));
        settle();
        QCOMPARE(view().rendered().shading(), ShadingMode::Silhouette);
        QCOMPARE(window().viewports().view(1).rendered().shading(), ShadingMode::Solid);
        openDarkBox();
        QCOMPARE(view().rendered().shading(), ShadingMode::Rendered);
    }

    void aRenderTakesAMode()
    {
        openDarkBox();
        VERIFY_CONTAINS(renderTo(pathOf("pose.png"), {{"Last frame", "0"}},
                                 [this] { QTest::keyClick(&find<QComboBox>("Render shading"), Qt::Key_End); }),
                        "Rendered");
        QCOMPARE(QImage(pathOf("pose.png")).pixelColor(50, 50), QColor(235, 235, 235));
    }

    void theFloorShadowIsOneUndoableCommand()
    {
        openScene(R"("background": [1, 1, 1], "nodes": [{"id": "box", "type": "cube", "position": [0, 0.5, 0]}])");
        clickButton("view.grid");
        QCOMPARE(shownAt({0, 0, 0.56}).red(), 255);
        choose("view.floorShadow");
        QVERIFY(shownAt({0, 0, 0.56}).red() < 225);
        QCOMPARE(undoSteps(), 1);
        press(QKeySequence::Undo);
        QCOMPARE(shownAt({0, 0, 0.56}).red(), 255);
    }

    void theFloorGoesUnderAModelThatIsCentredOnTheOrigin()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube"}])");
        choose("view.floorShadow");
        QCOMPARE(editor().document().scene.number(Property::FloorHeight), -0.5);
        QCOMPARE(undoSteps(), 1);
    }

    void aNewLightIsInViewAndClearOfTheModel_data()
    {
        QTest::addColumn<double>("size");
        QTest::newRow("a ring") << 0.02;
        QTest::newRow("in centimetres") << 170.0;
    }

    void aNewLightIsInViewAndClearOfTheModel()
    {
        QFETCH(double, size);
        openScene(QString(R"("nodes": [{"id": "ball", "type": "sphere", "size": [%1, %1, %1]}])").arg(size).toUtf8());
        choose("add.light");
        const Vec3 place = editor().pose().of(editor().selection().active()).origin();
        QVERIFY(view().rect().contains(toPoint(pixelOf(place)).toPoint()));
        QVERIFY(place.norm() > size / 2);
    }

    void onlyTheViewThroughTheCameraHasDepthOfField()
    {
        openScene(R"("background": [0, 0, 0], "nodes": [
            {"id": "card", "type": "rectangle", "color": [1, 1, 1], "position": [-1, 0, -2], "size": [2, 9, 1]},
            {"id": "cam", "type": "camera", "focalLength": 24, "fStop": 0.5, "focus": {"distance": 4}}])");
        for (const char* id : {"view.camera", "view.grid", "view.markers"}) {
            clickButton(id);
        }
        // The edge spreads 0.012 each way.
        const auto beside = [this] {
            return refinedView().pixelColor(int(std::ceil(pixelOf({0, 0, -2}).x())), view().height() / 2).red();
        };
        QVERIFY(beside() > 50);
        choose("shading.solid");
        QCOMPARE(beside(), 0);
    }

    void aMeshsLinesCanBePicked()
    {
        Document document = sceneOf(staged(R"({"id": "wire"})"));
        Node& node = document.editNode(idOf(document, "wire"));
        node.type = NodeType::Mesh;
        node.mesh = std::make_shared<Mesh>(
            Mesh{.positions = Eigen::Matrix<float, 3, 2>{{1, 3}, {1, 3}, {0, 0}}, .parts = {{.lines = {0, 1}}}});
        editor().open(document);
        clickButton("view.camera");
        click(view(), pixelOf({2, 1, 0}));
        QVERIFY(editor().selection().nodes.empty());
        click(view(), pixelOf({2, 2, 0}) + Vec2(3, 0));
        QCOMPARE(editor().selection().active(), idOf(document, "wire"));
    }
};

KEYARC_TEST(ShadingModeTest)
#include "ShadingModeTest.moc"
