#include "core/edit/clips/Cuts.h"
#include "tests/support/WindowDriver.h"
#include "widgets/timeline/Scrubber.h"

#include <QComboBox>
#include <ranges>

using namespace keyarc;
using namespace keyarc::test;

class BlurTest : public WindowDriver {
    Q_OBJECT

    /// It turns 90° while the shutter is open.
    void openPlanet()
    {
        openScene(staged(R"({"id": "planet", "type": "ellipse", "color": [1, 1, 1], "size": [6, 6, 1]},
            {"id": "rider", "parent": "planet", "position": [0, 4, 0]})",
                         steady("planet", "rotation.z", 180), R"("pictureWidth": 200, "pictureHeight": 200,)"));
        for (const char* id : {"view.camera", "view.grid", "view.markers"}) {
            clickButton(id);
        }
        press(QKeySequence("Alt+B"));
    }

    [[nodiscard]] int levelAt(const Vec3& point) const
    {
        return refinedView().pixelColor(toPoint(pixelOf(point)).toPoint()).red();
    }

private slots:
    void aDraftRefinesToTheRenderedPicture_data()
    {
        QTest::addColumn<int>("method");
        QTest::newRow("matrix") << 2;
        QTest::newRow("velocity") << 4;
    }

    void aDraftRefinesToTheRenderedPicture()
    {
        QFETCH(int, method);
        openPlanet();
        choose("blur." + blurMethodNames[method]);
        press(Qt::Key_Right);
        QVERIFY(!view().rendered().isFinished());
        const QRect middle(view().rect().center() - QPoint(150, 120), QSize(300, 240));
        const QImage shown = refinedView().copy(middle);

        Progress progress;
        const Shot shot{editor().sharedEvaluator(), 1, [camera = view().camera()](const Pose&) { return camera; }};
        QCOMPARE(shown,
                 Accumulation(window().viewports().renderer(),
                              ShutterSamples(shot, {static_cast<BlurMethod>(method)}, progress), {})
                     .complete()
                     .copy(middle));
        QCOMPARE(undoSteps(), 0);

        press(Qt::Key_Space);
        QTRY_VERIFY(editor().frame() != 1);
        QVERIFY(!view().rendered().isFinished());
    }

    void aWipeShowsTwoMethodsAndIsDragged()
    {
        openPlanet();
        choose("blur.decomposed");
        find<QToolButton>("More").menu()->popup({0, 0});
        typeInto("Samples", "16");
        find<QToolButton>("More").menu()->hide();
        choose("blur.wipe");
        QTest::keyClick(&find<QComboBox>("Wipe"), Qt::Key_Down);
        QCOMPARE(find<QComboBox>("Wipe").currentText(), "Matrix");
        // A matrix shrinks the planet to 0.71 in mid-shutter.
        QCOMPARE(levelAt({-2.6, 0, 0}), 255);
        QVERIFY(levelAt({2.6, 0, 0}) < 200);
        drag(view(), {{view().width() / 2.0, 60}, {view().width() - 30, 60}});
        QVERIFY(view().rendered().isFinished());
        QCOMPARE(levelAt({2.6, 0, 0}), 255);
        QCOMPARE(undoSteps(), 0);
    }

    void theSelectionIsMeasuredInPixelsOfTheRender()
    {
        openPlanet();
        choose("blur.decomposed");
        clickButton("blur.measure");
        select({"rider"});
        const BlurReport& report = view().rendered().report();
        QTRY_COMPARE_WITH_TIMEOUT(report.figures().size(), 2, 60'000);
        VERIFY_CONTAINS(report.figures()[0], "23.43 px"); // 80 · (1 − cos 45°)
        VERIFY_CONTAINS(report.figures()[1], "matrix 8");
        const QImage picture = view().grab().toImage();
        const auto hasInk = [&](double degrees, double radius, bool yellow) {
            const QPoint at = toPoint(pixelOf(turnAbout(Vec3::UnitZ(), degrees) * Vec3(0, radius, 0))).toPoint();
            return std::ranges::any_of(std::views::iota(0, 81), [&](int index) {
                const QColor color = picture.pixelColor(at + QPoint(index % 9 - 4, index / 9 - 4));
                return yellow ? color.green() - color.blue() > 100 : color.red() > 190 && color.blue() > 190;
            });
        };
        QVERIFY(hasInk(30, 4, false) && !hasInk(30, 4, true));
        QVERIFY(hasInk(30, std::sqrt(8) / std::cos(toRadians(30)), true));
        find<QToolButton>("More").menu()->popup({0, 0});
        typeInto("Segments", "8");
        find<QToolButton>("More").menu()->hide();
        QTRY_VERIFY_WITH_TIMEOUT(report.figures().join(' ').contains("0.39 px"), 60'000);
    }

    void theExamplePropellerIsSaidToStrobe()
    {
        choose("file.example.propeller-and-strut");
        select({});
        choose("blur.bufferVelocity");
        QTRY_COMPARE_WITH_TIMEOUT(view().rendered().report().warnings().size(), 1, 60'000);
        VERIFY_CONTAINS(view().rendered().report().warnings()[0], "15° backwards");
        QCOMPARE(find<QComboBox>("Blur method").currentText(), "Velocity");
        QCOMPARE(levelAt({2, 2.15, 1.275}), 64); // The strut has no velocity.
    }

    void onlyABlurThatFollowsASpinIsSaidToHideIt()
    {
        openScene(
            staged(R"({"id": "blade", "type": "rectangle", "size": [6, 1, 1]})", steady("blade", "rotation.z", 700)));
        const auto warning = [this] { return view().rendered().report().warnings().join(' '); };
        choose("blur.exact");
        QTRY_VERIFY_WITH_TIMEOUT(warning().contains("This blur hides"), 60'000);
        choose("blur.decomposed");
        QTRY_VERIFY_WITH_TIMEOUT(warning().contains("cannot follow"), 60'000);
    }

    void theShutterShowsOnTheTimeline()
    {
        openPlanet();
        typeInto("Frame", "5");
        auto& scrubber = find<Scrubber>();
        const auto isOpenAt = [&](double frame) {
            return scrubber.grab()
                       .toImage()
                       .pixelColor(int(scrubber.timeAxis().pixelOf(frame)), TimeView::rulerHeight + 21)
                       .lightness()
                > 200;
        };
        QVERIFY(isOpenAt(4.8) && isOpenAt(5.2) && !isOpenAt(5.3));
        typeInto("Shutter angle", "360");
        QVERIFY(isOpenAt(4.55) && isOpenAt(5.45));
        find<QToolButton>("More").menu()->popup({0, 0});
        click(find<QAbstractButton>("Centred"), {8, 8});
        typeInto("Shutter phase", "-270");
        find<QToolButton>("More").menu()->hide();
        QVERIFY(isOpenAt(4.3) && isOpenAt(5.2) && !isOpenAt(5.3));
        QCOMPARE(undoSteps(), 3);
    }

    void aNodeCanBeLeftSharp()
    {
        openPlanet();
        choose("blur.matrix");
        select({"planet"});
        click(find<QAbstractButton>("Motion blur"), {8, 8});
        QCOMPARE(levelAt({-2.6, 0, 0}), 255);
    }

    void aCutIsKeyedDraggedAndDeleted()
    {
        openScene(staged(R"({"id": "wide", "type": "camera"})"));
        const auto cameraAt = [&](double frame) { return poseOf(document(), frame).camera()->node->name; };
        typeInto("Frame", "4");
        select({"cam"});
        press(QKeySequence("Alt+X"));
        QCOMPARE(QStringList({cameraAt(3.9), cameraAt(4)}), QStringList({"wide", "cam"}));
        auto& scrubber = find<Scrubber>();
        drag(scrubber, {{scrubber.timeAxis().pixelOf(4), 52}, {scrubber.timeAxis().pixelOf(7.2), 52}});
        QCOMPARE(framesOf(document(), cutChannel), std::vector({0.0, 7.0}));
        choose("cut.delete");
        VERIFY_CONTAINS(message(), "no cut");
        typeInto("Frame", "9");
        choose("cut.delete");
        QVERIFY(editor().clip().channels.empty() && cameraAt(9) == "wide");
        QCOMPARE(undoSteps(), 3);
    }

    void aDraftTakesTheDetailThatThereIsTimeFor()
    {
        const auto settled = [](const std::vector<double>& costs, int first, double budget) {
            Pace pace(static_cast<int>(costs.size()), first);
            for (int round = 0; round < 20; ++round) {
                pace.record(pace.levelFor(budget), costs[pace.levelFor(budget)]);
            }
            return pace.levelFor(budget);
        };
        QCOMPARE(settled({90, 45, 22, 12}, 0, 25), 2);
        QCOMPARE(settled({8, 4, 2, 1}, 2, 25), 0);
        QCOMPARE(settled({200, 110, 104, 100}, 0, 25), 1); // Fewer pixels would not help.
    }
};

KEYARC_TEST(BlurTest)
#include "BlurTest.moc"
