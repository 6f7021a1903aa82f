#include "core/io/scene/SceneFile.h"
#include "core/ops/Delivering.h"
#include "tests/support/NumberedVideo.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/panels/NodeTree.h"
#include "widgets/panels/ReferenceView.h"
#include "widgets/timeline/Scrubber.h"

#include <QMessageBox>

using namespace keyarc;
using namespace keyarc::test;

class ReferenceTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] QString video(const QString& name = "take.mp4", int frames = 60, const QString& rate = "24") const
    {
        writeNumberedVideo(pathOf(name), frames, rate, "-f lavfi -i sine=d=1 -pix_fmt yuv420p -g 50");
        return pathOf(name);
    }

    /// A green cube in the middle of the camera's picture, below the reference's bars.
    void openShot()
    {
        openScene(R"("nodes": [{"id": "cam", "type": "camera", "position": [0, 0, 20]},
            {"id": "box", "type": "cube", "color": [0, 1, 0], "position": [-3, -2, 0]}], "clips": [{"start": 1, "end": 160}])");
        choose("view.camera");
        choose("view.grid");
    }

    [[nodiscard]] QRectF frameInView() const
    {
        const Box2 frame = view().navigator().pictureFrame(editor().pose(), view().extent());
        return {toPoint(frame.min()), toPoint(frame.max())};
    }

    /// Once the view no longer says that it is waiting.
    [[nodiscard]] int numberInView() const
    {
        QImage seen;
        const bool came = QTest::qWaitFor(
            [&] {
                seen = view().grab().toImage();
                return view().rendered().referenceNotes().isEmpty();
            },
            60'000);
        return came ? numberIn(seen, frameInView()) : -1;
    }

    [[nodiscard]] int numberInPanel() const
    {
        auto& panel = find<ReferenceView>();
        QRectF area({}, QSizeF(numberedSize).scaled(panel.size(), Qt::KeepAspectRatio));
        area.moveCenter(QRectF(panel.rect()).center());
        return numberIn(panel.grab().toImage(), area);
    }

    [[nodiscard]] QColor colourAt(const Vec3& point) const
    {
        return view().grab().toImage().pixelColor(toPoint(pixelOf(point)).toPoint());
    }

private slots:
    void scrubbingShowsTheNearestFrameOfAnotherRate()
    {
        openShot();
        answerFileDialog(video("ntsc.mp4", 200, "30000/1001"));
        choose("add.reference");
        QTRY_COMPARE(undoSteps(), 1);

        // Frame 1 is at time 0, and 30000/1001 over 24 is 1250/1001.
        const auto nearestTo = [](int frame) { return ((frame - 1) * 2500 + 1001) / 2002; };
        enter(view());
        for (int frame = 1; frame < 70; ++frame) {
            QCOMPARE(numberInView(), nearestTo(frame));
            press(Qt::Key_Right);
        }
        editor().setFrame(160);
        for (int frame = 160; frame > 90; --frame) {
            QCOMPARE(numberInView(), nearestTo(frame));
            press(Qt::Key_Left);
        }
        auto& scrubber = find<Scrubber>();
        Random random;
        for (int jump = 0; jump < 40; ++jump) {
            const int frame = 1 + random.below(160);
            click(scrubber, {scrubber.timeAxis().pixelOf(frame), 8});
            QCOMPARE(numberInView(), nearestTo(frame));
        }
    }

    void itLiesBehindOrOverItsCamerasPicture()
    {
        openShot();
        window().openFile(video());
        editor().setFrame(4);
        QCOMPARE(numberInView(), 3);
        const Vec3 onBox(-3, -2, 0.5);
        QVERIFY(colourAt(onBox).red() < 60 && colourAt({-6, -2, 0}).red() > 200);

        editor().perform("property.set", {{"property", "take:reference.place"}, {"value", "over"}});
        QVERIFY(colourAt(onBox).red() > 200);
        typeInto("Opacity", "0.5");
        COMPARE_NEAR(colourAt(onBox).red(), 125, 25);
        editor().history().undo();
        editor().perform("property.set", {{"property", "take:reference.mirrored"}, {"value", true}});
        QCOMPARE(numberInView(), 0b11'0000'0000);

        choose("view.camera");
        const QImage free = refinedView();
        QVERIFY(qRed(free.pixel(free.width() / 2 - 100, free.height() * 3 / 4)) < 150);
    }

    void thePanelOpensAndItsFieldMovesOrRetimesIt()
    {
        window().openFile(video());
        editor().setFrame(11);
        QTRY_COMPARE(numberInPanel(), 10);

        typeInto("Reference frame", "21");
        QTRY_COMPARE(numberInPanel(), 20);
        QCOMPARE(posed("take").values.number(Property::ReferenceStart), -9);
        editor().history().undo();

        clickButton("Retime reference");
        QCOMPARE(numberInPanel(), 10);
        typeInto("Reference frame", "41");
        QTRY_COMPARE(numberInPanel(), 40);
        QCOMPARE(curveOf("take", Property::ReferenceFrame).keys.frames(), (std::vector<double>{1, 11, 48}));
        editor().setFrame(6);
        QTRY_COMPARE(numberInPanel(), 20);

        view().setFocus();
        const int before = undoSteps();
        drag(find("Reference frame"), {{20, 8}, {40, 8}, {70, 8}});
        QCOMPARE(undoSteps(), before + 1);
        QVERIFY(curveOf("take", Property::ReferenceFrame).keys.value(1).x() > 25);

        editor().setFrame(30);
        typeInto("Reference frame", "59");
        QVERIFY(curveOf("take", Property::ReferenceFrame).keys.all().back().value.x() > 59);

        editor().setFrame(6);
        choose("reference.retime");
        VERIFY_CONTAINS(message(), "its 5 keys");
        QTRY_COMPARE(numberInPanel(), 5);
        drag(find<ReferenceView>(), {{50, 50}, {80, 50}, {110, 50}});
        QCOMPARE(editor().frame(), 16);
    }

    void itIsRetimedInACycleAndOnALayer()
    {
        openScene(R"("clips": [{"start": 1, "end": 25, "cycle": {}}])");
        window().openFile(video());
        choose("layer.add");
        choose("window.reference");
        choose("reference.retime");
        editor().setFrame(13);
        QTRY_COMPARE(numberInPanel(), 12);
        editor().setFrame(25);
        typeInto("Reference frame", "49");
        for (const auto& [frame, number] : {std::pair(1, 0), {13, 24}, {25, 48}}) {
            editor().setFrame(frame);
            QTRY_COMPARE(numberInPanel(), number);
        }
    }

    void itsBarInTheTimelineMovesIt()
    {
        window().openFile(video());
        editor().setFrame(20);
        QTRY_COMPARE(numberInPanel(), 19);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame) { return Vec2(scrubber.timeAxis().pixelOf(frame), scrubber.height() - 8); };
        drag(scrubber, {at(10), at(12), at(15)});
        QTRY_COMPARE(numberInPanel(), 14);
        choose("reference.sound");
        QCOMPARE(editor().clip().sounds.at(0).start, 6);
        QCOMPARE(lostOnReopening(document()), QString());
    }

    void aStoryboardHasAKeyForEachPicture()
    {
        QVERIFY(QDir(pathOf({})).mkpath("boards"));
        for (const int number : {2, 10, 11}) {
            QVERIFY(numberedPicture(number).save(pathOf(QString("boards/panel %1.png").arg(number))));
        }
        window().openFile(pathOf("boards"));
        QCOMPARE(curveOf("boards", Property::ReferenceFrame).keys.frames(), (std::vector<double>{1, 17, 33}));
        for (const auto& [frame, number] : {std::pair(16, 2), {17, 10}, {48, 11}}) {
            editor().setFrame(frame);
            QTRY_COMPARE(numberInPanel(), number);
        }
    }

    void itBelongsToItsClipAndIsNotExported()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube"}], "clips": [{"name": "Walk"}, {"name": "Run"}])");
        window().openFile(video());
        QVERIFY(posed("take").visible);
        editor().setClip(1);
        QVERIFY(!posed("take").visible);
        Progress progress;
        QCOMPARE(deliver(document(), {pathOf("out.glb")}, {}, progress).lost, QStringList());
        QCOMPARE(loadFile(pathOf("out.glb")).document.nodes.size(), 1);
    }

    void itRendersOnlyWhenItsSwitchIsOn()
    {
        openShot();
        window().openFile(video());
        const auto rendered = [&](const QString& name) {
            renderTo(pathOf(name), {{"First frame", "8"}, {"Last frame", "8"}, {"Render width", "320"}});
            return QImage(pathOf(name));
        };
        QCOMPARE(numberIn(rendered("without.png")), 0);
        auto& tree = find<NodeTree>();
        clickItem(tree, tree.itemOf(idOf(document(), "take")), NodeTree::RendersColumn);
        const QImage with = rendered("with.png");
        QCOMPARE(numberIn(with), 7);
        QVERIFY(qGreen(with.pixel(121, 117)) > 100 && qRed(with.pixel(121, 117)) < 60);

        clickItem(tree, tree.itemOf(idOf(document(), "box")), NodeTree::RendersColumn);
        QVERIFY(qRed(rendered("bare.png").pixel(121, 117)) > 200);
        QVERIFY(colourAt({-3, -2, 0.5}).red() < 60);
    }

    void aSceneOpensWithoutItsVideo_data()
    {
        QTest::addColumn<bool>("damaged");
        QTest::newRow("missing") << false;
        QTest::newRow("damaged") << true;
    }

    void aSceneOpensWithoutItsVideo()
    {
        QFETCH(bool, damaged);
        const QString folder = pathOf(QTest::currentDataTag()) + '/';
        QVERIFY(QDir().mkpath(folder + "shots") && QDir().mkpath(folder + "moved"));
        window().openFile(video(QTest::currentDataTag() + QString("/front.mp4")));
        saveFile(document(), folder + "shots/a.keyarc");
        QVERIFY(readBytes(folder + "shots/a.keyarc").contains(R"("link": "../front.mp4")"));
        QVERIFY(QFile::rename(folder + "front.mp4", folder + "moved/front.mp4"));
        damaged ? writeBytes(folder + "front.mp4", readBytes(folder + "moved/front.mp4").left(900)) : void();

        openWindow();
        QVERIFY(window().files().open(folder + "shots/a.keyarc"));
        QTRY_VERIFY(message().contains(damaged ? "front.mp4: it is damaged" : "front.mp4: it is missing"));
        editor().setFrame(6);
        answerFileDialog(folder + "moved/front.mp4");
        clickButton("Choose footage");
        QTRY_COMPARE(numberInPanel(), 5);
    }

    void footageThatMovedTogetherIsFoundTogether()
    {
        QVERIFY(QDir(pathOf({})).mkpath("old"));
        window().openFile(video("old/front.mp4", 2));
        window().openFile(video("old/side.mp4", 2));
        saveFile(document(), pathOf("two.keyarc"));
        QVERIFY(QDir(pathOf({})).rename("old", "new"));
        editor().perform("reference.relink", {{"file", pathOf("new/side.mp4")}});
        QVERIFY(posed("front").node->footage.endsWith("new/front.mp4"));

        QVERIFY(QFile::copy(pathOf("new/front.mp4"), pathOf("front.mp4")));
        QCOMPARE(loadFile(pathOf("two.keyarc")).document.findByName("front")->footage,
                 QFileInfo(pathOf("front.mp4")).canonicalFilePath());
    }

    void aFileThatIsNoVideoIsRefused()
    {
        QString said;
        onDialog([&](QWidget& dialog) {
            said = dynamic_cast<QMessageBox&>(dialog).text();
            dialog.close();
        });
        window().openFile(writeFile("words.mp4", "These are only words."));
        VERIFY_CONTAINS(said, "words.mp4: it is damaged, or is not a video");
        QCOMPARE(undoSteps(), 0);
    }
};

KEYARC_TEST(ReferenceTest)
#include "ReferenceTest.moc"
