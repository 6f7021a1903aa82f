#include "tests/support/WindowDriver.h"
#include "widgets/keys/curves/ChannelTree.h"
#include "widgets/panels/NodeTree.h"
#include "widgets/timeline/Scrubber.h"

#include <QComboBox>

using namespace keyarc;
using namespace keyarc::test;

class FlyThroughTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Affine planeAt(double frame) const { return worldOf(document(), "Cone", frame); }
    [[nodiscard]] double speedAt(double frame) const
    {
        return 2400 * (planeAt(frame + 0.01).translation() - planeAt(frame).translation()).norm();
    }

    void pick(const QString& name, Qt::KeyboardModifiers modifiers = {}) const
    {
        clickItem(find<NodeTree>(), find<NodeTree>().itemOf(idOf(document(), name)), 0, modifiers);
    }

    void setUpViews()
    {
        choose("add.cone");
        choose("add.cameraFromView");
        typeInto("End", "144");
        press(Qt::Key_0);
        press(QKeySequence("Shift+V"));
        QVERIFY(view().navigator().sceneCamera(editor().pose()) && window().viewports().view(1).camera().orthographic);
    }

    void layThePath()
    {
        Viewport& top = window().viewports().view(1);
        wheel(top, top.extent() / 2, -10);
        choose("add.path");
        for (const Vec2& offset : {Vec2(-150, 0), Vec2(0, -130), Vec2(160, -20), Vec2(20, 140)}) {
            click(top, top.extent() / 2 + offset);
        }
        press(Qt::Key_Return);
        doubleClick(top, top.camera().project(posed("Path").shape->cubics()[1].at(0.5)).value_or(Vec2::Zero()));
        choose("path.closed");
        QCOMPARE(posed("Path").shape->cubics().size(), 5);
        pick("Cone");
        choose("route.attach");
        QTest::keyClick(&find<QComboBox>("Forward"), Qt::Key_Home);
        QTest::keyClick(&find<QComboBox>("Forward"), Qt::Key_Down);
        COMPARE_NEAR(planeAt(50).linear().col(1),
                     (planeAt(50.001).translation() - planeAt(50).translation()).normalized(), 1e-3);
    }

    void timeIt()
    {
        const double pace = posed("Path").shape->length() / 143 * 24;
        for (const double frame : {1, 40, 77, 143}) {
            COMPARE_NEAR(speedAt(frame), pace, 1e-4 * pace);
        }
        const Node path = *posed("Path").node;
        const LineId speed{{{idOf(document(), "Cone"), Property::Progress}}, speedLine};
        clickItem(find<ChannelTree>(), find<ChannelTree>().rowOf(speed));
        for (const int end : {0, 1}) {
            const Plot plot = plotOf(speed);
            drag(curves(), {plot.keyPixel(end), {plot.keyPixel(end).x(), plot.value.pixelOf(0) + 5}});
        }
        QVERIFY(speedAt(1) < 0.01 * pace && speedAt(143.9) < 0.01 * pace);
        typeInto("Frame", "70");
        const Vec3 place = planeAt(70).translation();
        useTool("route.anchor", {{"Frame", "96"}});
        COMPARE_NEAR(planeAt(96).translation(), place, 1e-6);
        COMPARE_NEAR(speedAt(95.98), speedAt(96), 0.01 * pace);
        QVERIFY(*posed("Path").node == path);
    }

    void bankAndFilm()
    {
        const Mat3 level = planeAt(110).linear();
        choose("route.bank");
        VERIFY_CONTAINS(message(), "It leans most at frame");
        QVERIFY(degreesBetween(Quat(level), Quat(planeAt(110).linear())) > 10);
        pick("Camera");
        choose("route.attach");
        typeInto("Position Y", "2");
        pick("Cone", Qt::ControlModifier);
        choose("route.aim");
        const Affine camera = worldOf(document(), "Camera", 60);
        COMPARE_NEAR(-camera.linear().col(2), (planeAt(60).translation() - camera.translation()).normalized(), 1e-9);
        clickButton("key.auto");
        typeInto("Focal length", "80");
        QVERIFY(editor().clip().animates({idOf(document(), "Camera"), Property::FocalLength}));
        clickButton("key.auto");
    }

    void spinAPropeller()
    {
        typeInto("Frame", "1");
        choose("add.cube");
        pick("Cone", Qt::ControlModifier);
        press(Qt::Key_P);
        COMPARE_NEAR(posed("Cube").world.matrix(), Mat4::Identity(), 1e-9);
        pick("Cube");
        useTool("key.spin", {{"Degrees a frame", "700"}});
        typeInto("Frame", "101");
        COMPARE_NEAR(anglesOf("Cube").y(), 70000, 1e-6);
    }

    void compareBlurs()
    {
        press(QKeySequence("Shift+V"));
        clickButton("view.blur");
        typeInto("Shutter angle", "270");
        auto& scrubber = find<Scrubber>();
        drag(scrubber, {{scrubber.timeAxis().pixelOf(50), 30}, {scrubber.timeAxis().pixelOf(60), 30}});
        QVERIFY(editor().frame() == 60 && !view().rendered().isFinished());
        choose("blur.matrix");
        choose("blur.measure");
        QTRY_COMPARE_WITH_TIMEOUT(view().rendered().report().figures().size(), 2, 60'000);
        VERIFY_CONTAINS(view().rendered().report().warnings().value(0), "700° a frame");
        choose("blur.measure");
        choose("blur.exact");
    }

    void cut()
    {
        press(Qt::Key_0);
        press(Qt::Key_A);
        choose("add.cameraFromView");
        choose("cut.add");
        const NodeId second = editor().selection().active();
        const auto cameraAt = [&](double frame, double share) {
            return Exposure(shotOf(document(), frame), {BlurMethod::Exact}).at(share).pose->camera()->node->id;
        };
        QCOMPARE(cameraAt(60, 0), second);
        QCOMPARE(cameraAt(59.9, 1), idOf(document(), "Camera"));
        auto& scrubber = find<Scrubber>();
        const Vec2 cut(scrubber.timeAxis().pixelOf(60), scrubber.height() - 8);
        click(scrubber, cut, Qt::ControlModifier);
        QCOMPARE(cameraAt(60, 0), idOf(document(), "Camera"));
        press(QKeySequence::Undo);
    }

    void render()
    {
        press(QKeySequence("Ctrl+Shift+A"));
        for (const char* id : {"view.camera", "view.grid", "view.markers"}) {
            clickButton(id);
        }
        const Box2 frame = view().navigator().pictureFrame(editor().pose(), view().extent());
        const QImage preview = refinedView()
                                   .copy(QRectF(toPoint(frame.min()), toPoint(frame.max())).toRect())
                                   .scaled(160, 90, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        VERIFY_CONTAINS(
            renderTo(pathOf("flight.mp4"),
                     {{"First frame", "58"}, {"Last frame", "61"}, {"Render width", "160"}, {"Render height", "90"}}),
            "Rendered");
        const std::vector<QImage> frames = framesOfVideo(pathOf("flight.mp4"), {160, 90});
        QCOMPARE(frames.size(), 4);
        // Captions lie over the edges of the view.
        const auto gapTo = [&](const QImage& film) {
            double sum = 0;
            for (int pixel = 0; pixel < 140 * 50; ++pixel) {
                const QPoint at(10 + pixel % 140, 22 + pixel / 140);
                sum += std::abs(qGray(film.pixel(at)) - qGray(preview.pixel(at)));
            }
            return sum / (140 * 50);
        };
        QVERIFY2(gapTo(frames[2]) < 1.5 && gapTo(frames[1]) > 3,
                 qPrintable(QString("%1 %2").arg(gapTo(frames[2])).arg(gapTo(frames[1]))));
    }

private slots:
    void aPlaneFliesAPathAndIsFilmed()
    {
        for (const auto step : {&FlyThroughTest::setUpViews, &FlyThroughTest::layThePath, &FlyThroughTest::timeIt,
                                &FlyThroughTest::bankAndFilm, &FlyThroughTest::spinAPropeller,
                                &FlyThroughTest::compareBlurs, &FlyThroughTest::cut, &FlyThroughTest::render}) {
            QVERIFY(!QTest::currentTestFailed());
            (this->*step)();
        }
    }
};

KEYARC_TEST(FlyThroughTest)
#include "FlyThroughTest.moc"
