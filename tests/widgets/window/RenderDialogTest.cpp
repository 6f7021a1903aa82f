#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QDir>
#include <QMessageBox>
#include <QProgressBar>

using namespace keyarc;
using namespace keyarc::test;

class RenderDialogTest : public WindowDriver {
    Q_OBJECT

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(staged(R"({"id": "a", "type": "rectangle", "color": [1, 0.4, 0.2]},
            {"id": "high", "type": "camera", "projection": "orthographic", "position": [0, 3, 10]})",
                         steady("a", "position.x", 1),
                         R"("camera": "cam", "pictureWidth": 100, "pictureHeight": 100,)"));
    }

    void everySettingReachesThePicture()
    {
        const QString said = renderTo(
            pathOf("strobe-##.png"),
            {{"First frame", "2"}, {"Last frame", "3"}, {"Render height", "100"}, {"Render width", "200"}}, [this] {
                QTest::keyClick(&find<QComboBox>("Render camera"), Qt::Key_Down);
                QTest::keyClick(&find<QComboBox>("Antialiasing"), Qt::Key_Home);
                QTest::keyClick(&find<QComboBox>("Render ghosts"), Qt::Key_Down);
                QTest::keyClick(&find<QAbstractButton>("Transparent background"), Qt::Key_Space);
            });
        VERIFY_CONTAINS(said, "Rendered 2 frames");
        const QImage picture(pathOf("strobe-03.png"));
        QCOMPARE(picture.size(), QSize(200, 100));
        QCOMPARE(picture.pixelColor(130, 80), QColor(255, 102, 51));
        QCOMPARE(picture.pixelColor(130, 50).alpha(), 0);
        const QColor ghost = picture.pixelColor(110, 80);
        QVERIFY(ghost.blue() > 200 && std::abs(ghost.alphaF() - 0.45) < 0.01);
        QCOMPARE(undoSteps(), 0);
    }

    void aSceneReopensWithItsLastRendersNameAndSize()
    {
        VERIFY_CONTAINS(renderTo(pathOf("small.gif"), {{"Render width", "40"}, {"Last frame", "3"}}), "Rendered");
        answerFileDialog(pathOf("shot.keyarc"));
        choose("file.saveAs");
        const auto offered = [this] {
            QStringList texts;
            onDialog([&](QWidget& dialog) {
                texts << find<QLineEdit>("Output file").text() << find<QLineEdit>("Render height").text()
                      << find<QLineEdit>("Last frame").text();
                dialog.close();
            });
            choose("file.renderAnimation");
            return texts;
        };
        openWindow();
        window().openFile(pathOf("shot.keyarc"));
        QCOMPARE(offered(), QStringList({pathOf("small.gif"), "40", "3"}));
        choose("file.new2d");
        QCOMPARE(offered().front(), pathOf("Untitled.mp4"));
    }

    void cancellingLeavesTheOldVideo()
    {
        VERIFY_CONTAINS(renderTo(pathOf("film.mp4")), "Rendered 11 frames");
        const QByteArray old = readBytes(pathOf("film.mp4"));
        bool asked = false;
        const auto agree = [&, this] {
            onDialog([&](QWidget& box) {
                asked = true;
                QTest::mouseClick(qobject_cast<QMessageBox*>(&box)->button(QMessageBox::Yes), Qt::LeftButton);
            });
        };
        const QString said = renderTo(pathOf("film.mp4"), {{"Last frame", "900"}}, agree, [this] {
            QTRY_VERIFY_WITH_TIMEOUT(find<QProgressBar>().value() > 2, 60'000);
            VERIFY_CONTAINS(find<QLabel>("Render status").text(), "of 901");
            press(Qt::Key_Escape);
        });
        QVERIFY(asked);
        VERIFY_CONTAINS(said, "Cancelled");
        QCOMPARE(readBytes(pathOf("film.mp4")), old);
        QCOMPARE(QDir(pathOf({})).entryList({"*film*"}, QDir::Files | QDir::Hidden).size(), 1);
    }

    void itRendersTheViewportAndKeepsWhatWasTyped()
    {
        view().navigate([&](Navigator& navigator) {
            navigator.lookAlong(0, 0);
            navigator.frame({Vec3(-0.1, -0.1, 0), Vec3(0.1, 0.1, 0)}, view().extent());
        });
        renderTo(pathOf("near.png"), {{"Last frame", "0"}}, [this] {
            QTest::keyClick(&find<QComboBox>("Render camera"), Qt::Key_End);
            QTest::keyClick(&find<QComboBox>("Share of the scene’s size"), Qt::Key_End);
            typeInto("Render width", "30");
            QVERIFY(find<QAbstractButton>("Start render").isEnabled());
        });
        QCOMPARE(QImage(pathOf("near.png")).pixelColor(1, 1), QColor(255, 102, 51));
        renderTo(pathOf("again.png"));
        QCOMPARE(QImage(pathOf("again.png")).size(), QSize(30, 30));
        QCOMPARE(QImage(pathOf("again.png")).pixelColor(1, 1), QColor(Qt::black));
    }

    void itsBlurIsKeptForTheNextRender()
    {
        const QMap<QString, QString> one{{"First frame", "2"}, {"Last frame", "2"}};
        renderTo(pathOf("sharp.png"), one);
        choose("view.blur");
        renderTo(pathOf("blurred.png"), one);
        choose("view.blur");
        renderTo(pathOf("kept.png"), one);
        QVERIFY(QImage(pathOf("blurred.png")) != QImage(pathOf("sharp.png")));
        QCOMPARE(QImage(pathOf("kept.png")), QImage(pathOf("blurred.png")));
    }

    void aCycleIsOfferedWithoutItsLastFrame()
    {
        choose("cycle.inPlace");
        const int period = static_cast<int>(editor().clip().period());
        VERIFY_CONTAINS(renderTo(pathOf("loop.gif")), "Rendered");
        QCOMPARE(framesOfVideo(pathOf("loop.gif"), {100, 100}).size(), period);

        // Part of a cycle has no seam.
        editor().setFrame(2);
        choose("preview.end");
        VERIFY_CONTAINS(renderTo(pathOf("part.gif")), "Rendered 3 frames");
    }

    void aFastGifSaysHowManyFramesItHolds()
    {
        editor().edit("Set rate", [](EditorState& state, const EditContext&) { state.document.fps = 120; });
        VERIFY_CONTAINS(renderTo(pathOf("fast.gif"), {{"Last frame", "11"}}), "Rendered 4 frames");
        QCOMPARE(framesOfVideo(pathOf("fast.gif"), {100, 100}).size(), 4);
    }

    void aFaultIsNamedAndTheDialogStays()
    {
        VERIFY_CONTAINS(renderTo(pathOf("nowhere/a.gif")), "nowhere/a.gif: cannot be written");
        VERIFY_CONTAINS(renderTo(pathOf("a.gif"), {{"First frame", "20"}}), "before the first");
        VERIFY_CONTAINS(renderTo(pathOf("take.2"), {{"Last frame", "20"}}), "take.2.gif");
    }
};

KEYARC_TEST(RenderDialogTest)
#include "RenderDialogTest.moc"
