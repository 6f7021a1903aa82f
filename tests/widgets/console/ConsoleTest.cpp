#include "core/io/Files.h"
#include "core/io/scene/SceneFile.h"
#include "core/ops/Host.h"
#include "library/python/Interpreter.h"
#include "tests/support/WindowDriver.h"

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTimer>

using namespace keyarc;
using namespace keyarc::test;

class ConsoleTest : public WindowDriver {
    Q_OBJECT

    /// Enter is pressed after each line.
    void typeLines(const QStringList& lines) const
    {
        choose("script.console");
        for (const QString& line : lines) {
            type(line);
            press(Qt::Key_Return);
        }
    }

    [[nodiscard]] QString log() const { return find<QPlainTextEdit>("Python log").toPlainText(); }

    void openCube() { openScene(R"("nodes": [{"id": "a", "type": "cube"}], "clips": [{"start": 0, "end": 24}])"); }

    void verifyLogRepeats(const SceneEditor& start) const
    {
        choose("script.console");
        startPython();
        Progress unwatched;
        const ScriptResult result = runScript(log(), {}, start, unwatched);
        QCOMPARE(result.error, QString());
        QVERIFY2(writeScene(result.editor->document()) == writeScene(document()), qPrintable(log()));
    }

private slots:
    /// It must be the first of these tests.
    void pythonStartsOnlyWhenItIsUsed()
    {
        openCube();
        choose("script.console");
        choose("add.sphere");
        QTRY_VERIFY(log().contains(R"(scene.apply("add.sphere"))"));
        QVERIFY(!hasPythonStarted());
        typeLines({"scene.node_names"});
        VERIFY_CONTAINS(log(), "# ['a', 'Sphere']");
    }

    void aBlockIsOneUndoStepAndItsLettersAreNoShortcuts()
    {
        openCube();
        select({"a"});
        typeLines({"for n in range(3):", "scene.apply('add.cone', position=[n, 0, 0])", ""});
        QCOMPARE(document().nodes.size(), 4);
        QCOMPARE(undoSteps(), 1);
        QVERIFY(editor().clip().channels.empty());
        typeLines({"scene.undo()"});
        QCOMPARE(document().nodes.size(), 1);
        QVERIFY(editor().history().canRedo());
    }

    void aScriptThatFailsChangesNothing()
    {
        openCube();
        typeLines({"scene.frame = 9; scene.apply('add.cone'); 1 / 0"});
        VERIFY_CONTAINS(log(), "# ZeroDivisionError");
        VERIFY_CONTAINS(message(), "changed nothing");
        QCOMPARE(document().nodes.size(), 1);
        QCOMPARE(editor().frame(), 0);
        typeLines({"raise SystemExit(3)", "len(scene.nodes)"});
        QVERIFY(log().endsWith("# 1"));
    }

    void anEndlessScriptIsCancelled()
    {
        openCube();
        choose("script.console");
        type("scene.apply('add.cone'); exec('while 1: pass')");
        QTimer cancel;
        connect(&cancel, &QTimer::timeout, [] {
            if (const QWidget* progress = QApplication::activeModalWidget()) {
                QTest::mouseClick(progress->findChild<QPushButton*>(), Qt::LeftButton);
            }
        });
        cancel.start(10);
        press(Qt::Key_Return);
        cancel.stop();
        QCOMPARE(document().nodes.size(), 1);
        QTRY_VERIFY((typeLines({"6 * 7"}), log().endsWith("# 42")));
    }

    void workDoneWithTheMouseIsRepeatedByItsLines()
    {
        openCube();
        const auto untouched = editor().snapshot();
        select({"a"});
        choose("key.set");
        choose("key.auto");
        typeInto("Frame", "10");
        drag(view(), {pixelOf(Vec3::Zero()), pixelOf(Vec3(1, 1, 0)), pixelOf(Vec3(2, 1, 0))});
        typeInto("Scale X", "2");
        editor().selectKeys(keysBetween(editor().clip(), editor().selectedChannels(), 10, 10));
        enter(curves());
        press(Qt::Key_G);
        type("x3");
        press(Qt::Key_Return);
        choose("add.cone");
        choose("edit.undo");
        typeInto("End", "30");
        QCOMPARE(undoSteps(), 5);

        choose("script.console");
        const QString script = log();
        VERIFY_CONTAINS(script, R"(scene.set("a:scale.x", 2))");
        VERIFY_CONTAINS(script, R"(scene.apply("keys.move", frames=3))");
        QVERIFY2(!script.contains("scene.patch"), qPrintable(script));
        verifyLogRepeats(*untouched);
    }

    void anUndoInTheLogTakesBackAsMuchAsItDidInTheWindow()
    {
        openCube();
        const QString path = userFolder("scripts").filePath("pair.py");
        writeBytes(path, "scene.apply('add.cone')\nscene.apply('add.cone')\n");
        QTRY_VERIFY(std::ranges::count(window().commands().all(), "script.user.pair", &Command::id) == 1);
        const auto untouched = editor().snapshot();
        typeLines({"scene.apply('add.empty')", "for n in range(3):", "scene.apply('add.sphere')", ""});
        choose("edit.undo");
        choose("script.user.pair");
        choose("script.user.pair");
        typeLines({"scene.undo(2)"});
        choose("edit.redo");
        QCOMPARE(document().nodes.size(), 4);
        verifyLogRepeats(*untouched);
        QFile::remove(path);
    }

    void theLogSetsTheModesThatItWasRecordedIn()
    {
        openCube();
        choose("key.auto");
        const auto keying = editor().snapshot();
        choose("key.auto");
        select({"a"});
        typeInto("Position Y", "50");
        typeLines({"scene.auto_key = True"});
        choose("key.auto");
        typeInto("Position X", "4");
        QVERIFY(editor().clip().channels.empty());
        verifyLogRepeats(*keying);
    }

    void aScriptInTheUsersFolderJoinsTheMenuAndTakesAShortcut()
    {
        openCube();
        const QString path = userFolder("scripts").filePath("two_cones & more.py");
        const QString id = "script.user.two_cones & more";
        // As a Windows editor saves it.
        writeBytes(path,
                   "\xef\xbb\xbf"
                   "for name in 'Kegel', 'Cône':\r\n    scene.apply('add.cone', name=name)\r\n");
        Commands& commands = window().commands();
        QTRY_VERIFY(std::ranges::count(commands.all(), id, &Command::id) == 1);
        QCOMPARE(commands.command(id).menu, "Python");
        Keymap keymap = commands.keymap();
        keymap.bind(commands.command(id), {QKeySequence("Ctrl+F9")}, commands.all());
        commands.setKeymap(keymap);
        press(QKeySequence("Ctrl+F9"));
        QVERIFY(document().findByName("Cône"));
        QCOMPARE(undoSteps(), 1);
        QCOMPARE(editor().history().undoText(), "two_cones & more");
        QFile::remove(path);
        QTRY_VERIFY(commands.command(id).menu.isEmpty());
    }

    void theLogIsSavedAsAScript()
    {
        openCube();
        choose("add.cone");
        onDialog([this](QWidget&) {
            type("Cone");
            press(Qt::Key_Return);
        });
        choose("script.save");
        window().commands().run("script.user.Cone");
        QCOMPARE(document().nodes.size(), 3);
    }
};

KEYARC_TEST(ConsoleTest)
#include "ConsoleTest.moc"
