#include "tests/support/WindowDriver.h"
#include "widgets/window/dialogs/CommandList.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QSet>
#include <QSettings>
#include <QTimer>

using namespace keyarc;
using namespace keyarc::test;

class KeymapTest : public WindowDriver {
    Q_OBJECT

    /// Calls `use` while the palette is open.
    void inPalette(const std::function<void(QLineEdit&)>& use)
    {
        press(Qt::Key_F3);
        use(find<QLineEdit>("Search commands"));
        settle();
    }

private slots:
    void blendersIKeysTheInspectorsRowUnderTheMouse()
    {
        if (isOnWayland()) {
            QSKIP("Wayland lets no program move the pointer");
        }
        useKeymap(Keymap::Blender);
        openScene(R"("nodes": [{"id": "cam", "type": "camera"}])");
        select({"cam"});
        enter(view());
        QCursor::setPos(find("Focal length").mapToGlobal(QPoint(20, 8)));
        press(Qt::Key_I);
        QVERIFY(editor().clip().animates({1, Property::FocalLength})
                && !editor().clip().animates({1, Property::Position}));
        press(QKeySequence("Alt+I"));
        QVERIFY(editor().clip().channels.empty());
        QCursor::setPos(view().mapToGlobal(QPoint(20, 8)));
        press(Qt::Key_I);
        QVERIFY(editor().clip().animates({1, Property::Position})
                && !editor().clip().animates({1, Property::FocalLength}));
    }

    void theSearchTakesEveryKeyUntilAClickElsewhere()
    {
        choose("add.cube");
        inPalette([this](QLineEdit& search) {
            type("s e");
            press(QKeySequence("Alt+1"));
            QVERIFY(search.text().startsWith("s e") && editor().clip().channels.empty() && curves().isVisible());
            click(view(), {20, view().height() - 20});
            QVERIFY(!window().findChild<QDialog*>("Palette"));
        });
        press(Qt::Key_F3);
        click(find<QLineEdit>("Search commands"), {20, 8});
        QVERIFY(window().findChild<QDialog*>("Palette"));
    }

    void cleanup()
    {
        WindowDriver::cleanup();
        QSettings().clear();
    }

    void everyCommandIsInAMenuAndNoKeyIsTakenTwice()
    {
        for (const Keymap::Preset preset : {Keymap::Maya, Keymap::Blender}) {
            useKeymap(preset);
            QSet<QString> taken;
            for (const QAction* menu : window().menuBar()->actions()) {
                taken << QKeySequence::mnemonic(menu->text()).toString();
            }
            for (const Command& command : window().commands().all()) {
                // A panel's own version of another command's keys needs no entry.
                QVERIFY2(!command.scope.isEmpty()
                             || !window().commands().action(command.id)->associatedObjects().isEmpty(),
                         qPrintable(command.id));
                for (const QKeySequence& keys : window().commands().keymap().keysOf(command)) {
                    const QString name = command.scope + keys.toString();
                    QVERIFY2(keys[0].key() != Qt::Key_unknown && !taken.contains(name),
                             qPrintable(command.id + ' ' + name));
                    taken << name;
                }
            }
        }
    }

    void altVPlaysAsInMaya()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube"}])");
        enter(view());
        for (const bool plays : {true, false}) {
            press(QKeySequence("Alt+V"));
            QCOMPARE(editor().isPlaying(), plays);
        }
    }

    void thePaletteFindsAndRunsACommand()
    {
        inPalette([](QLineEdit& search) {
            QTest::keyClicks(&search, "add cyl");
            QTest::keyClick(&search, Qt::Key_Return);
        });
        QVERIFY(document().findByName("Cylinder"));
        inPalette([](QLineEdit& search) {
            QTest::keyClicks(&search, "swap with frozen");
            QTest::keyClick(&search, Qt::Key_Return);
            QVERIFY(search.isVisible());
            QTest::keyClick(&search, Qt::Key_Escape);
        });
        QCOMPARE(undoSteps(), 1);
    }

    void thePaletteKnowsOtherProgramsWords_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("label");
        QTest::newRow("root motion") << "root motion" << "Cycle with Root Motion";
        QTest::newRow("onion skin") << "onion skin" << "Show Ghosts";
        QTest::newRow("flipbook") << "flipbook" << "Playblast";
        QTest::newRow("motion path") << "motion path" << "Show Trails";
        QTest::newRow("trim") << "trim" << "Set Clip Range";
        QTest::newRow("sun") << "sun" << "Light";
    }

    void thePaletteKnowsOtherProgramsWords()
    {
        QFETCH(QString, words);
        QFETCH(QString, label);
        QString first;
        inPalette([&](QLineEdit& search) {
            QTest::keyClicks(&search, words);
            const QTreeWidgetItem* item = search.parentWidget()->findChild<QTreeWidget*>()->currentItem();
            first = item ? item->text(0) : QString();
            QTest::keyClick(&search, Qt::Key_Escape);
        });
        QCOMPARE(first, label);
    }

    void aKeymapIsChosenReboundAndRemembered()
    {
        onDialog([this](QWidget& dialog) {
            QTest::keyClick(&find<QComboBox>("Keymap"), Qt::Key_Down);
            QTest::keyClicks(&find<QLineEdit>("Filter commands"), "sphere");
            QTest::keyClick(&find("New keys"), Qt::Key_I);
            QTest::keyClick(&find("New keys"), Qt::Key_H);
            QCOMPARE(find<QLabel>("Notice").text(), "H no longer runs Hide");
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        choose("edit.preferences");
        openWindow();
        press(Qt::Key_H);
        press(Qt::Key_I);
        QVERIFY(editor().clip().animates({idOf(document(), "Sphere"), Property::Position}));
        QVERIFY(window().commands().action("key.set")->text().endsWith("\tI"));
    }
};

KEYARC_TEST(KeymapTest)
#include "KeymapTest.moc"
