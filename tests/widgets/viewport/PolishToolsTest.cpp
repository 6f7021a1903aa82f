#include "tests/support/Acrobat.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/ValueSlider.h"
#include "widgets/output/RenderJob.h"

using namespace keyarc;
using namespace keyarc::test;

class PolishToolsTest : public WindowDriver {
    Q_OBJECT

private slots:
    void aThrowIsAimedByItsArc()
    {
        openScene(R"("nodes": [{"id": "ball", "type": "sphere", "position": [0, 1, 0]}])");
        select({"ball"});
        useTool("motion.throw", {}, [&] {
            QVERIFY(window().commands().command("view.trails").checked());
            QVERIFY(shownWorld(editor(), "ball", 6).translation().y() > 1.3);
        });
        QCOMPARE(undoSteps(), 1);
    }

    void theSliderBesideTweenIsOneUndoStep()
    {
        editor().open(sceneWith(test::curveOf({{0, 0}, {10, 4}, {20, 0}})));
        auto& slider = find<ValueSlider>();
        QVERIFY(!slider.isEnabled());
        editor().selectKeys({{xChannel, {10}}});
        const auto at = [&](double share) { return Vec2(slider.pixelOf(share), 10); };
        drag(slider, {at(0), at(1), at(0.5)});
        QCOMPARE(xAt(document(), 10), 6);
        QCOMPARE(undoSteps(), 1);

        click(slider, {slider.width() - 8, 10});
        auto* menu = slider.findChild<QMenu*>();
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions()[2]).center());
        click(slider, at(1));
        QCOMPARE(xAt(document(), 10), 0);
    }

    void rotatingTurnsAboutATemporaryPivotUntilTheSelectionChanges()
    {
        openScene(
            R"("space": "2d", "nodes": [{"id": "n", "type": "rectangle"}, {"id": "post", "position": [2, 0, 0]}])");
        select({"n"});
        enter(view(), pixelOf({0, 0, 0}));
        choose("tool.temporaryPivot");
        const Vec2 post = pixelOf({2, 0, 0});
        moveTo(view(), post + Vec2(2, 2));
        click(view(), post + Vec2(2, 2));
        COMPARE_NEAR(view().gizmo().value_or(Gizmo()).origin, Vec3(2, 0, 0), 1e-12);
        QCOMPARE(undoSteps(), 0);

        hold(view(), {pixelOf({0, 0, 0}), pixelOf({0.2, -0.5, 0})});
        type("90");
        release(view(), pixelOf({0.2, -0.5, 0}));
        COMPARE_NEAR(posed("n").origin(), Vec3(2, -2, 0), 1e-9);
        select({"post"});
        select({"n"});
        COMPARE_NEAR(view().gizmo().value_or(Gizmo()).origin, Vec3(2, -2, 0), 1e-9);
    }

    void theMouseIsRecordedWhileTheClipPlays()
    {
        openScene(
            R"("space": "2d", "nodes": [{"id": "n", "type": "rectangle"}], "clips": [{"start": 0, "end": 2000}])");
        enter(view());
        press(Qt::Key_O);
        typeInto("Speed", "200");
        const Vec2 from = pixelOf({0, 0, 0});
        const Vec2 to = pixelOf({1, 0.5, 0});
        hold(view(), {from, from + Vec2(6, 0)});
        for (int step = 1; step <= 20; ++step) {
            const double frame = editor().frame();
            QTRY_VERIFY(editor().frame() > frame);
            moveTo(view(), from + (to - from) * step / 20);
        }
        const double arrived = editor().frame();
        QTRY_VERIFY(editor().frame() > arrived + 2);
        release(view(), to);
        QCOMPARE(undoSteps(), 1);
        VERIFY_CONTAINS(message(), "Recorded frames 0 to");
        const std::vector<double> keys = framesOf(document());
        QVERIFY(keys.size() < editor().frame() / 2);
        COMPARE_NEAR(posed("n").origin(), Vec3(1, 0.5, 0), 0.03);

        const Document recorded = document();
        const double start = editor().frame();
        hold(view(), {to, to + Vec2(30, 0)});
        QTRY_VERIFY(editor().frame() > start + 2);
        press(Qt::Key_Escape);
        release(view(), to);
        QVERIFY(document() == recorded);
        QCOMPARE(editor().frame(), start);
    }

    void smearsAndMultiplesRender_data()
    {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<int>("behind");
        QTest::newRow("plain") << QByteArray() << 0;
        QTest::newRow("smeared") << QByteArray(R"(, "smear": {"length": 2})") << 255;
        QTest::newRow("a multiple") << QByteArray(
            R"(, "smear": {"length": 2, "amount": 0}, "multiples": {"count": 1, "opacity": 0.4})")
                                    << 102;
    }

    void smearsAndMultiplesRender()
    {
        QFETCH(QByteArray, members);
        QFETCH(int, behind);
        RenderJob job(window().viewports().renderer(),
                      sceneOf(staged(R"({"id": "n", "type": "ellipse", "color": [1, 1, 1])" + members + '}',
                                     steady("n", "position.x", 1))),
                      0, {.path = pathOf("smear.png"), .frames = {2}, .size = {100, 100}});
        while (job.step()) {}
        COMPARE_NEAR(qRed(job.latest().pixel(70, 50)), 255, 1);
        COMPARE_NEAR(qRed(job.latest().pixel(50, 50)), behind, 2);
        COMPARE_NEAR(qRed(job.latest().pixel(78, 50)), 0, 1);
    }
};

KEYARC_TEST(PolishToolsTest)
#include "PolishToolsTest.moc"
