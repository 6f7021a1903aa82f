#include "tests/support/NumberedVideo.h"
#include "tests/support/WindowDriver.h"
#include "widgets/output/BurnIn.h"
#include "widgets/window/dialogs/PlayblastOptions.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>

using namespace keyarc;
using namespace keyarc::test;

namespace {

constexpr QSize blastSize(640, 360);

int pixelsThat(const QImage& picture, const std::function<bool(QColor)>& passes)
{
    int count = 0;
    for (int y = 30; y < picture.height() - 30; ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            count += int(passes(picture.pixelColor(x, y)));
        }
    }
    return count;
}

} // namespace

class PlayblastTest : public WindowDriver {
    Q_OBJECT

    void openShot(const QByteArray& clip = R"("start": 1, "end": 4)")
    {
        openScene(R"("background": [0, 0, 0], "nodes": [{"id": "cam", "type": "camera", "position": [0, 2, 10]},
            {"id": "green", "type": "cube", "color": [0, 1, 0], "renders": false},
            {"id": "magenta", "type": "cube", "color": [1, 0, 1], "position": [-3, 3, 0], "hidden": true}],
            "clips": [{"name": "a/b", )"
                  + clip + R"(, "channels": [)" + steady("green", "position.x", 1) + "]}]");
        choose("view.camera");
    }

    std::vector<QImage> blast()
    {
        const auto before = desktop().opened.size();
        enter(view());
        press(Qt::Key_F11);
        return desktop().opened.size() > before ? framesOfVideo(desktop().opened.back(), blastSize)
                                                : std::vector<QImage>();
    }

private slots:
    void init()
    {
        openWindow();
        PlayblastOptions{.side = 360}.keep();
    }

    void oneKeyWritesTheViewAndOpensIt()
    {
        openShot();
        editor().perform("drawing.stroke",
                         {{"points", numberList(std::array{0.2, 0.3, 0.0, 0.6, 0.3, 0.0})},
                          {"in_picture", true},
                          {"width", 12},
                          {"frame", 2}});
        const std::vector<QImage> frames = blast();
        QCOMPARE(frames.size(), 4);
        QVERIFY(desktop().opened.back().endsWith("playblasts/Untitled-a_b-001.mp4"));
        QVERIFY(pixelsThat(frames[0], [](QColor at) { return at.green() > 100 && at.red() < 40; }) > 1000);
        QCOMPARE(pixelsThat(frames[0], [](QColor at) { return at.red() > 90 && at.blue() > 90 && at.green() < 30; }),
                 0);
        const auto isGrid = [](QColor at) {
            return at.red() > at.green() + 12 && at.red() > at.blue() + 12;
        }; // Its X axis.
        QVERIFY(pixelsThat(frames[0], isGrid) > 100);
        QVERIFY(qRed(frames[1].pixel(464, 72)) > 200 && qRed(frames[2].pixel(464, 72)) < 30);

        choose("view.grid");
        QVERIFY(pixelsThat(blast().at(0), isGrid) < 10);
        QVERIFY(desktop().opened.back().endsWith("-002.mp4"));
        QCOMPARE(undoSteps(), 1);
    }

    void aCycleRepeatsWithItsSoundAndItsFrameNumbers()
    {
        openShot(R"("start": 1, "end": 7, "cycle": {})");
        QProcess::execute("ffmpeg", {"-v", "error", "-y", "-f", "lavfi", "-i", "sine=1000:d=0.04", pathOf("tick.wav")});
        editor().perform("sound.add", {{"file", pathOf("tick.wav")}, {"start", 4}});
        const std::vector<QImage> frames = blast();
        QCOMPARE(frames.size(), 18);
        const auto numberDiffers = [&](int a, int b) {
            int most = 0;
            for (int pixel = 0; pixel < 40 * 16; ++pixel) {
                const QPoint at(599 + pixel % 40, 344 + pixel / 40);
                most = std::max(most, std::abs(qGray(frames[a].pixel(at)) - qGray(frames[b].pixel(at))));
            }
            return most > 70;
        };
        QVERIFY(numberDiffers(0, 1) && !numberDiffers(1, 7) && !numberDiffers(5, 17));

        QProcess ffmpeg;
        ffmpeg.start("ffmpeg",
                     {"-v", "error", "-i", desktop().opened.back(), "-ac", "1", "-ar", "24000", "-f", "s8", "-"});
        QVERIFY(ffmpeg.waitForFinished());
        const QByteArray heard = ffmpeg.readAllStandardOutput();
        for (int frame = 0; frame < 18; ++frame) {
            QCOMPARE(std::ranges::max(heard.mid(1000LL * frame + 300, 400)) > 5, frame % 6 == 3);
        }
    }

    void trailsGhostsAndReferencesAreThereWhenAskedFor_data()
    {
        QTest::addColumn<QString>("box");
        for (const char* box : {"Trails", "Ghosts", "All references"}) {
            QTest::newRow(box) << box;
        }
    }

    void trailsGhostsAndReferencesAreThereWhenAskedFor()
    {
        QFETCH(QString, box);
        openShot();
        QVERIFY(numberedPicture(1).save(pathOf("still.png")));
        editor().perform("add.reference", {{"file", pathOf("still.png")}, {"place", "behind"}});
        select({"green"});
        for (const char* id : {"view.grid", "view.trails", "view.ghosts"}) {
            choose(id);
        }
        const auto isWarm = [](QColor at) { return at.red() > 50 && at.red() > at.green() - 40; };
        QCOMPARE(pixelsThat(blast().at(0), isWarm), 0);
        onDialog([&](QWidget& dialog) {
            click(*dialog.findChild<QCheckBox*>(box), {8, 8});
            clickButton("Start playblast");
        });
        choose("file.playblastSettings");
        QVERIFY(pixelsThat(framesOfVideo(desktop().opened.back(), blastSize).at(0), isWarm) > 30);
    }

    void aFreeViewIsShownWholeAndABareSkeletonWithItsBones()
    {
        openScene(
            R"("background": [0, 0, 0], "nodes": [{"id": "a", "type": "joint"}, {"id": "b", "type": "joint", "parent": "a", "position": [0, 1, 0]}],
            "clips": [{"start": 1, "end": 4, "channels": [)"
            + steady("a", "position.x", 0.1) + "]}]");
        choose("view.grid");
        const auto isOrange = [](QColor at) { return at.red() > at.blue() + 20; };
        const QImage plain = blast().at(0);
        QVERIFY(pixelsThat(plain, [](QColor at) { return at.value() > 100; }) > 100
                && pixelsThat(plain, isOrange) == 0);
        PlayblastOptions{.side = 360, .ghosts = true}.keep();
        QVERIFY(pixelsThat(blast().at(0), isOrange) > 50);
    }

    void theRenderDialogWritesASheetAndAVideoWithSound()
    {
        openShot();
        QProcess::execute("ffmpeg", {"-v", "error", "-y", "-f", "lavfi", "-i", "sine=d=1", pathOf("tone.wav")});
        editor().perform("sound.add", {{"file", pathOf("tone.wav")}});
        const auto bytesAt = [&](const QString& name, int quality) {
            const QString said = renderTo(pathOf(name), {{"Render width", "160"}}, [&] {
                find<QComboBox>("Quality").setCurrentIndex(quality);
                find<QCheckBox>("Burn-in").setChecked(true);
            });
            return said.endsWith("with sound") ? QFileInfo(pathOf(name)).size() : -1;
        };
        const qint64 low = bytesAt("low.mov", 0);
        QVERIFY(low > 0 && bytesAt("best.mov", 3) > low);

        const QString said =
            renderTo(pathOf("sheet.png"), {{"Frame step", "2"}}, [&] { click(find("Sprite sheet"), {8, 8}); });
        VERIFY_CONTAINS(said, "sheet.json");
        QCOMPARE(readBytes(pathOf("sheet.json")).count("duration"), 2);
    }

    void burntInTextStaysText_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("ifRead"); // What it would look like if it were taken for markup.
        QTest::newRow("HTML") << "<b>x</b>" << "x";
        QTest::newRow("an entity") << "&lt;" << "<";
        QTest::newRow("a mnemonic") << "R&&D" << "R&D";
        QTest::newRow("a placeholder") << "%1 %{n}" << "0";
        QTest::newRow("a filter") << "a':b\\,c;[d]" << "a:b,c";
        QTest::newRow("two lines") << "one\ntwo" << "one";
    }

    void burntInTextStaysText()
    {
        QFETCH(QString, text);
        QFETCH(QString, ifRead);
        const auto rightmostInk = [](const QString& words) {
            QImage picture(1280, 720, QImage::Format_RGB32);
            picture.fill(Qt::black);
            paintBurnIn(picture, {.scene = words});
            int right = 0;
            for (int pixel = 0; pixel < 1280 * 720; ++pixel) {
                right = qGray(picture.pixel(pixel % 1280, pixel / 1280)) > 100 ? std::max(right, pixel % 1280) : right;
            }
            return right;
        };
        QFont font;
        font.setPixelSize(20);
        COMPARE_NEAR(rightmostInk(text), 13 + QFontMetrics(font).horizontalAdvance(text.simplified()), 5);
        QVERIFY(rightmostInk(text) > rightmostInk(ifRead) + 8);

        openShot();
        editor().perform("clip.rename", {{"name", text}});
        PlayblastOptions{.side = 360, .note = text}.keep();
        QCOMPARE(blast().size(), 4);
    }
};

KEYARC_TEST(PlayblastTest)
#include "PlayblastTest.moc"
