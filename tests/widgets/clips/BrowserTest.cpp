#include "tests/support/Repertory.h"
#include "tests/support/WindowDriver.h"
#include "widgets/clips/PosePanel.h"

#include <QSettings>

using namespace keyarc;
using namespace keyarc::test;

class BrowserTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] QTreeWidget& clips() const { return find<QTreeWidget>("Clip list"); }
    [[nodiscard]] QTreeWidgetItem* itemOf(const QString& name) const
    {
        return clips().findItems(name, Qt::MatchRecursive).value(0);
    }
    [[nodiscard]] QImage thumbnailOf(const QString& name) const { return itemOf(name)->icon(0).pixmap(52).toImage(); }
    void hoverOver(const QString& name) const
    {
        const QPoint at = clips().visualItemRect(itemOf(name)).center();
        QMouseEvent move(QEvent::MouseMove, at, clips().viewport()->mapToGlobal(at), Qt::NoButton, Qt::NoButton, {});
        QApplication::sendEvent(clips().viewport(), &move);
    }
    void nameIt(const QString& name)
    {
        onDialog([this, name](QWidget&) {
            type(name);
            press(Qt::Key_Return);
        });
    }

private slots:
    void init()
    {
        openWindow();
        editor().open(repertory());
    }

    void clipsAreJoinedInTheOrderOfTheClicks()
    {
        choose("window.clips");
        QTRY_VERIFY(itemOf("Idle"));
        QCOMPARE(itemOf("Idle")->text(1), "2 s\n60 frames");
        for (const char* name : {"Idle", "Walk", "Wave"}) {
            clickItem(clips(), itemOf(name), 0, Qt::ControlModifier);
        }
        QCOMPARE(editor().clip().name, "Walk");
        clickButton("clip.sequence");
        QTRY_VERIFY(editor().clip().hasStrips());
        QCOMPARE(editor().clip().strip({0, 0}).clip + editor().clip().strip({0, 1}).clip
                     + editor().clip().strip({0, 2}).clip,
                 "IdleWalkWave");
        QCOMPARE(undoSteps(), 1);
        QVERIFY(find<QTreeWidget>("Track list").topLevelItemCount() == 2);
    }

    void foldersAndTheFilterNarrowTheList()
    {
        choose("window.clips");
        QTRY_VERIFY(itemOf("Idle"));
        clickItem(clips(), itemOf("Walk"));
        clickItem(clips(), itemOf("Away"), 0, Qt::ShiftModifier);
        nameIt("Moving");
        clickButton("clip.folder");
        QTRY_VERIFY(itemOf("Moving"));
        QCOMPARE(itemOf("Moving")->childCount(), 2);
        click(find("Clip filter"), {10, 10});
        type("mov aw");
        QVERIFY(!itemOf("Away")->isHidden() && itemOf("Walk")->isHidden() && itemOf("Idle")->isHidden());
        QCOMPARE(editor().selection().clips, QStringList{"Away"});
        // Out of sight, they are no longer what Delete Clip acts on.
        choose("window.inspector");
        QTRY_VERIFY(editor().selection().clips.isEmpty());
    }

    void aThumbnailPlaysUnderTheMouse()
    {
        choose("window.clips");
        QTRY_VERIFY(itemOf("Wave"));
        QTRY_VERIFY(thumbnailOf("Walk") != thumbnailOf("Idle") && thumbnailOf("Wave") != thumbnailOf("Idle"));
        QCOMPARE(itemOf("Walk")->text(2) + itemOf("Wave")->text(2), "↻");
        hoverOver("Idle");
        const QImage still = thumbnailOf("Walk");
        hoverOver("Walk");
        QTRY_VERIFY(thumbnailOf("Walk") != still);
        hoverOver("Idle");
        QTRY_COMPARE(thumbnailOf("Walk"), still);
        clickItem(clips(), itemOf("Wave"));
        press(Qt::Key_Return);
        QCOMPARE(editor().clip().name, "Wave");
    }

    void aPoseIsSavedAndBlendedIn()
    {
        QSettings().setValue("poseLibrary", pathOf("poses"));
        choose("window.poses");
        editor().setClip(3);
        editor().setFrame(15);
        nameIt("Hello/there");
        clickButton("poses.savePose");
        auto& list = find<QListWidget>("Pose list");
        QTRY_COMPARE(list.count(), 1);
        QCOMPARE(list.item(0)->text(), "Hello_there");
        QVERIFY(!QImage(pathOf("poses/Hello_there.png")).isNull());
        QCOMPARE(undoSteps(), 0);

        editor().setClip(2);
        const auto entry = [&] { return toVec(list.visualItemRect(list.item(0)).center()); };
        click(*list.viewport(), entry());
        auto& slider = find<PoseSlider>();
        drag(slider, {{0.9 * slider.width(), 10}, {0.5 * slider.width(), 10}});
        COMPARE_NEAR(anglesOf("LeftArm").z(), 35, 1e-3);
        QCOMPARE(undoSteps(), 1);
        click(find("Mirrored"), {8, 8});
        doubleClick(*list.viewport(), entry());
        QTRY_COMPARE(undoSteps(), 2);
        COMPARE_NEAR(anglesOf("RightArm").z(), -70, 1e-3);

        // What someone else puts in the folder appears.
        QFile::copy(pathOf("poses/Hello_there.keyarc"), pathOf("poses/Theirs.keyarc"));
        QTRY_COMPARE(list.count(), 2);
        QSettings().remove("poseLibrary");
    }

    void layersAreSwitchedInTheirPanel()
    {
        editor().setFrame(30);
        useTool("layer.fromClip");
        choose("layer.add");
        auto& layers = find<QTreeWidget>("Layer list");
        clickItem(layers, layers.topLevelItem(1), 2);
        QVERIFY(editor().clip().layers[0].solo && editor().clip().layers[0].overrides);
        clickButton("layer.raise");
        QTRY_COMPARE(layers.topLevelItem(0)->text(0), "Away");
        useTool("layer.mask");
        QCOMPARE(editor().clip().layers[1].mask.value_or(BodyMask()).name, "Upper body");
        clickItem(layers, layers.topLevelItem(0), 1);
        QVERIFY(!editor().clip().layers[1].overrides);
        QCOMPARE(undoSteps(), 6);
    }
};

KEYARC_TEST(BrowserTest)
#include "BrowserTest.moc"
