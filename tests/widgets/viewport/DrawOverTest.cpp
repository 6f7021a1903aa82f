#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/timeline/Scrubber.h"

using namespace keyarc;
using namespace keyarc::test;

class DrawOverTest : public WindowDriver {
    Q_OBJECT

    void startDrawing()
    {
        openScene(
            R"("nodes": [{"id": "cam", "type": "camera", "position": [0, 0, 20]}, {"id": "dot", "position": [0, -4, 0]}])");
        choose("view.grid");
        enter(view());
        press(Qt::Key_N);
    }

    [[nodiscard]] QColor colourAt(const Vec2& pixel) const
    {
        return view().grab().toImage().pixelColor(toPoint(pixel).toPoint());
    }
    [[nodiscard]] bool isInked(const Vec2& pixel) const
    {
        return colourAt(pixel).red() > 200 && colourAt(pixel).green() < 110;
    }

    void drawLine(double y) const { drag(view(), {{300, y}, {350, y}, {400, y}, {450, y}}); }

    /// As a tablet's driver sends it: its own event, and then the mouse's.
    void pen(QEvent::Type type, const Vec2& pixel, double pressure, QPointingDevice::PointerType end) const
    {
        const QPointingDevice device("pen", 1, QInputDevice::DeviceType::Stylus, end,
                                     QInputDevice::Capability::Pressure, 1, 3);
        QTabletEvent event(type, &device, toPoint(pixel), view().mapToGlobal(toPoint(pixel)), pressure, 0, 0, 0, 0, 0,
                           {}, Qt::LeftButton, type == QEvent::TabletRelease ? Qt::NoButton : Qt::LeftButton);
        QApplication::sendEvent(&view(), &event);
        QVERIFY(!event.isAccepted());
        type == QEvent::TabletPress      ? hold(view(), {pixel})
            : type == QEvent::TabletMove ? moveTo(view(), pixel)
                                         : release(view(), pixel);
    }

private slots:
    void aStrokeIsOneStepOnItsFrameWithSkinsBesideIt()
    {
        startDrawing();
        editor().setFrame(5);
        drawLine(150.5);
        QCOMPARE(undoSteps(), 1);
        QVERIFY(isInked({370, 150}));
        click(view(), {200, 200});
        QCOMPARE(undoSteps(), 1);
        QCOMPARE(lostOnReopening(document()), QString());

        const QColor bare = colourAt({370, 190});
        editor().setFrame(6);
        QVERIFY(colourAt({370, 150}).blue() > bare.blue() + 50 && !isInked({370, 150}));
        editor().setFrame(4);
        QVERIFY(colourAt({370, 150}).red() > bare.red() + 50 && !isInked({370, 150}));
        press(Qt::Key_Escape);
        const Vec2 onLine = pixelOf(editor().clip().drawings.at(5)->front().points[4]);
        QCOMPARE(colourAt(onLine), bare);
        press(Qt::SHIFT | Qt::Key_Up);
        QVERIFY(isInked(onLine));
        press(Qt::SHIFT | Qt::Key_N);
        QCOMPARE(colourAt(onLine), bare);
    }

    void aStrokeStaysInTheWorldOrInTheCamerasPicture()
    {
        startDrawing();
        drawLine(150.5);
        const Vec3 point = editor().clip().drawings.at(1)->front().points[1];
        drag(view(), {{100, 100}, {130, 110}}, Qt::AltModifier);
        QVERIFY(isInked(pixelOf(point)) && (pixelOf(point) - Vec2(350, 150)).norm() > 3);

        choose("drawing.clear");
        choose("view.camera");
        const Vec2 middle = view().extent() / 2;
        drag(view(), {middle - Vec2(40, 0), middle, middle + Vec2(40, 0)});
        editor().perform("camera.steer", {{"slide", numberList(Vec3(3, 3, 0))}});
        QVERIFY(isInked(middle));
        COMPARE_NEAR(editor().clip().drawings.at(1)->front().points[3], Vec3::Zero(), 1e-6);
    }

    void erasingTakesWholeStrokes()
    {
        startDrawing();
        for (const double y : {100.5, 150.5, 200.5}) {
            drawLine(y);
        }
        drag(view(), {{370, 80}, {370, 165}}, Qt::ControlModifier);
        QCOMPARE(undoSteps(), 4);
        QVERIFY(!isInked({320, 100}) && !isInked({320, 150}) && isInked({320, 200}));
        clickButton("Eraser");
        click(view(), {400, 204});
        QVERIFY(editor().clip().drawings.empty());
    }

    void aPenPressesAndItsOtherEndErases()
    {
        using enum QPointingDevice::PointerType;
        startDrawing();
        pen(QEvent::TabletPress, {300, 150}, 0.25, Pen);
        pen(QEvent::TabletMove, {350, 150}, 0.5, Pen);
        pen(QEvent::TabletMove, {400, 150}, 1, Pen);
        pen(QEvent::TabletRelease, {400, 150}, 0, Pen);
        QCOMPARE(editor().clip().drawings.at(1)->front().pressures, (std::vector{0.25, 0.5, 1.0}));
        drawLine(200);
        QVERIFY(editor().clip().drawings.at(1)->back().pressures.empty());
        pen(QEvent::TabletPress, {350, 150}, 0.5, Eraser);
        pen(QEvent::TabletRelease, {350, 150}, 0, Eraser);
        QCOMPARE(editor().clip().drawings.at(1)->size(), 1);
    }

    void aDoubleClickTypesANote()
    {
        startDrawing();
        onDialog([this](QWidget&) {
            type("<b>hold</b> 2f");
            press(Qt::Key_Return);
        });
        doubleClick(view(), {300, 150});
        QCOMPARE(editor().clip().drawings.at(1)->front().text, "<b>hold</b> 2f");
        onDialog([this](QWidget&) {
            type("Hold this for two frames, and then let the arm drag well behind the body");
            press(Qt::Key_Return);
        });
        doubleClick(view(), {310, 146});
        QVERIFY(editor().clip().drawings.at(1)->size() == 1
                && editor().clip().drawings.at(1)->front().text.startsWith("Hold this"));
        QCOMPARE(lostOnReopening(document()), QString());
    }

    void theTimelineMovesAndDeletesADrawing()
    {
        startDrawing();
        editor().setFrame(10);
        drawLine(150.5);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame) { return Vec2(scrubber.timeAxis().pixelOf(frame), scrubber.height() - 3); };
        drag(scrubber, {at(10), at(14), at(20)});
        QVERIFY(editor().clip().drawings.contains(20) && editor().clip().drawings.size() == 1);
        QVERIFY(scrubber.grab().toImage().pixelColor(toPoint(at(20)).toPoint()).red() > 200);
        click(scrubber, at(20), Qt::ControlModifier);
        QVERIFY(editor().clip().drawings.empty());
    }
};

KEYARC_TEST(DrawOverTest)
#include "DrawOverTest.moc"
