#include "core/io/scene/SceneFile.h"
#include "core/ops/Operation.h"
#include "library/python/Interpreter.h"
#include "tests/support/WindowDriver.h"
#include "widgets/console/Console.h"

#include <QDialog>
#include <QDockWidget>
#include <QTimer>

using namespace keyarc;
using namespace keyarc::test;

namespace {

// A widget can reach the document only as const.
static_assert(std::is_same_v<decltype(std::declval<SceneEditor&>().document()), const Document&>);
static_assert(std::is_same_v<decltype(std::declval<SceneEditor&>().state()), const EditorState&>);

/// Those that would leave the document, wait for a file or a key, or undo by themselves.
bool waitsOrLeaves(const QString& id)
{
    static const QRegularExpression pattern(
        "^(file|help|edit|window|popup|script)[.]|^(add.image|add.mesh|sound.add|add.reference|add.storyboard|"
        "time.play|time.goTo|node.rename|shape.from|blur.*)$");
    return id.contains(pattern);
}

} // namespace

class OneDoorTest : public WindowDriver {
    Q_OBJECT

private slots:
    /// Each command runs on the same scene, and is then undone.
    void everyCommandThatEditsIsAnOperationAndItsLinesRepeatIt()
    {
        openScene(biped(R"({"id": "Box", "type": "cube", "detail": "coarse"}, {"id": "cam", "type": "camera"},
            {"id": "Way", "type": "path", "points": [[0, 0, 0], [2, 1, 0], [3, 0, 2]]})",
                        R"({"start": 0, "end": 12, "channels": [
            {"node": "Box", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 5, "value": 3}, {"frame": 12, "value": 1}]},
            {"node": "Ankle L", "property": "rotation.x", "keys": [{"frame": 0, "value": 0}, {"frame": 12, "value": 20}]}]})"));
        window().setUpdatesEnabled(false);
        QTimer answer;
        connect(&answer, &QTimer::timeout, [] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
                dialog && !dialog->inherits("QProgressDialog")) {
                const auto* report = dialog->findChild<QLabel*>("Report");
                if (!report || !report->text().startsWith("Working")) {
                    dialog->accept();
                    dialog->close();
                }
            }
        });
        answer.start(1);
        startPython();
        auto& console = *dynamic_cast<Console*>(window().findChild<QDockWidget*>("Python")->widget());
        const auto untouched = editor().snapshot();

        QSet<QString> edits;
        for (const QStringList& names : {QStringList{"Box"}, QStringList{"Ankle L"}, QStringList{"Box", "Way"}}) {
            for (const Command& command : std::vector(window().commands().all())) {
                if (waitsOrLeaves(command.id) || edits.contains(command.id)) {
                    continue;
                }
                editor().adopt(*untouched, "Back");
                editor().setFrame(3);
                select(names);
                editor().selectKeys(keysBetween(editor().clip(), editor().selectedChannels(), 0, 6));
                window().commands().run("script.clear");
                const int steps = undoSteps();
                window().commands().run(command.id);
                if (QWidget* surface = QWidget::mouseGrabber()) {
                    QTest::keyClicks(surface, "2");
                    QTest::keyClick(surface, Qt::Key_Return);
                }
                QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
                if (document() == untouched->document()) {
                    continue;
                }
                edits << command.id;
                QVERIFY2(undoSteps() == steps + 1, qPrintable(command.id));
                // These act on what is under the mouse, or else run an operation.
                const QStringList pointed{"trails.pickPoint", "inspector.setKey", "inspector.removeKey",
                                          "view.frameSelected", "view.frameAll"};
                QVERIFY2(pointed.contains(command.id)
                             || std::ranges::count(operations(), command.id, &Operation::id) == 1,
                         qPrintable(command.id));
                Progress unwatched;
                const QString script = console.script();
                const ScriptResult result = runScript(script, {}, *untouched, unwatched);
                QVERIFY2(result.editor && writeScene(result.editor->document()) == writeScene(document()),
                         qPrintable(script + '\n' + result.error));
            }
        }
        QVERIFY2(edits.size() > 100, qPrintable(QString::number(edits.size())));
    }
};

KEYARC_TEST(OneDoorTest)
#include "OneDoorTest.moc"
