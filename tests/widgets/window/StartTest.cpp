#include "core/io/Files.h"
#include "tests/support/ReferencePages.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/curves/ChannelTree.h"
#include "widgets/window/files/RecentFiles.h"

#include <QComboBox>
#include <QDir>
#include <QSettings>
#include <QTextBrowser>

using namespace keyarc;
using namespace keyarc::test;

class StartTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] bool isOffered() const { return window().findChild<StartScreen*>()->isVisible(); }

private slots:
    void init()
    {
        QSettings().clear();
        WindowDriver::init();
        window().offerStart();
    }

    void aNewSceneIsOneClickAway()
    {
        clickButton("file.new2d");
        QVERIFY(editor().isFlat() && !isOffered() && view().hasFocus());
    }

    void itWorksWithoutAMouse()
    {
        for (int step = 0; step < 40 && QApplication::focusWidget()->objectName() != "Walk cycle"; ++step) {
            press(Qt::Key_Tab);
            QVERIFY(find("Welcome").isAncestorOf(QApplication::focusWidget()));
        }
        press(Qt::Key_Return);
        QCOMPARE(editor().clip().name, "Walk");
    }

    void itGivesWayToWorkButNotToACancelledDialog()
    {
        onDialog([](QWidget& dialog) { dialog.close(); });
        clickButton("file.open");
        QVERIFY(isOffered());
        choose("add.cube");
        QVERIFY(!isOffered());
        choose("file.start");
        press(Qt::Key_Escape);
        QVERIFY(!isOffered());
        choose("file.start");
        click(find<StartScreen>(), {5, 5});
        QVERIFY(!isOffered() && document().findByName("Cube"));
    }

    void aRecentFileShowsItsPictureAndOpens()
    {
        const QString path = writeFile("<b>R&D.keyarc", R"({"background": [1, 0, 0], "nodes": [{"id": "Mine"}]})");
        window().openFile(path);
        window().openFile(writeFile("gone.keyarc", "{}"));
        QVERIFY(QFile::remove(pathOf("gone.keyarc")));
        choose("file.start");
        QVERIFY(!window().findChild<QWidget*>("gone.keyarc"));
        QCOMPARE(find("<b>R&D.keyarc").grab().toImage().pixelColor(20, 20), QColor(Qt::red));
        clickButton("<b>R&D.keyarc");
        QVERIFY(document().findByName("Mine"));
    }

    void aForgottenFileLosesItsThumbnail()
    {
        window().openFile(writeFile("first.keyarc", "{}"));
        QVERIFY(QFile::exists(recent::thumbnailPath(pathOf("first.keyarc"))));
        for (int other = 0; other < 10; ++other) {
            recent::add(pathOf(QString::number(other)));
        }
        QVERIFY(!QFile::exists(recent::thumbnailPath(pathOf("first.keyarc"))));
    }

    void theKeymapIsChosenThere()
    {
        QTest::keyClick(&find<QComboBox>("Shortcuts as in"), Qt::Key_Down);
        QCOMPARE(window().commands().keymap().preset(), Keymap::Blender);
        QCOMPARE(Keymap().preset(), Keymap::Blender);
    }

    void everyExampleOpensReadyToPlay()
    {
        QCOMPARE(QDir(":/examples").entryList({"*.keyarc"}).size(), std::ssize(examples()));
        for (const Example& example : examples()) {
            QCOMPARE(QImage(example.thumbnailPath()).size(), recent::thumbnailSize);
            QCOMPARE(loadFile(example.scenePath()).warnings, QStringList());
            window().offerStart();
            clickButton(example.title);
            QCOMPARE(document().node(editor().selection().active()).name, example.subject);
            const QImage first = refinedView();
            QVERIFY(view().navigator().sceneCamera(editor().pose()));
            editor().setFrame(editor().frame() + 7);
            QVERIFY2(refinedView() != first, qPrintable(example.name));
        }
    }

    void theExampleWalkExportsWithItsFeetPlanted()
    {
        clickButton("Walk cycle");
        const QString report = exportTo(pathOf("walk.glb")).join('\n');
        VERIFY_CONTAINS(report, "Foot slide 0");
        QVERIFY2(!report.contains("over the tolerance"), qPrintable(report));
    }

    void theTutorialMakesABounce()
    {
        clickButton("tutorial.show");
        VERIFY_CONTAINS(find<QTextBrowser>().toPlainText(), "Key three poses");
        choose("file.new2d");
        choose("add.ellipse");
        typeInto("Pivot Y", "-50");
        typeInto("Position X", "-300");
        typeInto("Position Y", "200");
        enter(view());
        press(Qt::Key_S);
        for (const auto& [frame, place] : {std::pair("13", Vec3(0, 0, 0)), std::pair("25", Vec3(300, 150, 0))}) {
            press(QKeySequence("Ctrl+T"));
            type(frame);
            press(Qt::Key_Return);
            const Vec3 grip(-20, 60, 0);
            drag(view(), {pixelOf(posed("Ellipse").origin() + grip), pixelOf(place + grip)});
            press(Qt::Key_S);
        }
        typeInto("End", "25");
        auto& tree = find<ChannelTree>();
        const auto lineOf = [&](int axis) { return LineId{{{idOf(document(), "Ellipse"), Property::Position, axis}}}; };
        clickItem(tree, tree.rowOf(lineOf(1)));
        click(curves(), plotOf(lineOf(1)).keyPixel(1));
        choose("tangent.contact");
        clickItem(tree, tree.rowOf(lineOf(0)));
        choose("interpolation.linear");
        COMPARE_NEAR(worldOf(document(), "Ellipse", 7).translation(), Vec3(-150, 150, 0), 1e-4);
    }

    void thePageOfShortcutsIsCurrent()
    {
        QVERIFY2(QString(readBytes(":/docs/shortcuts.md")) == shortcutPage(window().commands()), "Run ./dev pictures");
        QVERIFY2(QString(readBytes(":/docs/operations.md")) == operationPage(), "Run ./dev pictures");
    }
};

KEYARC_TEST(StartTest)
#include "StartTest.moc"
