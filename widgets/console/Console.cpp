#include "widgets/console/Console.h"

#include "core/io/Files.h"
#include "library/python/Interpreter.h"
#include "widgets/console/CodeField.h"
#include "widgets/controls/Colors.h"
#include "widgets/editor/Jobs.h"

#include <QFileInfo>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTimer>
#include <QVBoxLayout>

namespace keyarc {
namespace {

class ConsoleLog : public QPlainTextEdit {
public:
    ConsoleLog()
    {
        setObjectName("Python log");
        setAccessibleName(objectName());
        setReadOnly(true);
        setMaximumBlockCount(20'000);
        setLineWrapMode(NoWrap);
        setPlaceholderText("What you do in the window shows here as Python, to copy into a script");
    }

protected:
    /// Qt leaves these keys to the window's shortcuts when the text cannot be edited.
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ShortcutOverride) {
            if (const auto* keys = static_cast<QKeyEvent*>(event);
                keys->matches(QKeySequence::Copy) || keys->matches(QKeySequence::SelectAll)) {
                event->accept();
                return true;
            }
        }
        return QPlainTextEdit::event(event);
    }
};

} // namespace

Console::Console(SceneEditor& editor, Commands& commands)
    : m_editor(editor)
    , m_log(new ConsoleLog)
{
    auto* input = new CodeField;
    setFocusProxy(input);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(m_log, 1);
    layout->addWidget(input);

    commands.add({.id = "script.console",
                  .label = "Console",
                  .menu = "Python",
                  .keys = {"Shift+F4"},
                  .help = "Type Python, and see each action as the line that would repeat it",
                  .run =
                      [this] {
                          reveal();
                          setFocus();
                      },
                  .synonyms = "python script editor listener macro recorder"});
    commands.add({.id = "script.clear",
                  .label = "Clear Console",
                  .menu = "Python",
                  .help = "Start its log afresh, to record a new script",
                  .run = [this] {
                      m_postponed.clear();
                      m_transcript = {};
                      m_log->clear();
                  }});

    connect(input, &CodeField::submitted, this, [this](const QString& source) { run(source, {}); });
    connect(&editor, &SceneEditor::acted, this,
            [this](const Action& action) { postpone([this, action] { return m_transcript.linesFor(action); }); });
    connect(&editor.history(), &History::stepped, this,
            [this](int steps) { postpone([this, steps] { return m_transcript.linesForUndo(steps); }); });
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_postponed.clear(); // They would keep the old scene in memory.
        m_transcript = {};
        if (!m_log->document()->isEmpty()) {
            append("Another scene was opened", colors::dimText, true);
        }
    });
}

void Console::reveal()
{
    parentWidget()->show();
    parentWidget()->raise();
}

void Console::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    catchUp();
}

void Console::postpone(std::function<QStringList()> lines)
{
    constexpr std::size_t mostPostponed = 200;
    m_postponed.push_back(std::move(lines));
    if (m_postponed.size() > mostPostponed) {
        m_postponed.pop_front();
        m_postponed.front() = [this] {
            m_transcript = {};
            return QStringList("# Earlier actions, made while the console was closed, are left out");
        };
    }
    if (isVisible()) {
        QTimer::singleShot(0, this, &Console::catchUp);
    }
}

void Console::catchUp()
{
    for (const auto& lines : std::exchange(m_postponed, {})) {
        m_editor.attempt([&] { append(lines().join('\n'), colors::text, false); });
    }
}

void Console::append(const QString& text, const QColor& color, bool asComment)
{
    if (text.isEmpty()) {
        return;
    }
    QStringList lines = QString(text).replace('\r', '\n').split('\n');
    if (lines.back().isEmpty()) {
        lines.removeLast();
    }
    const QString start = asComment ? "# " : "";
    QTextCharFormat format;
    format.setForeground(color);
    QTextCursor cursor(m_log->document());
    cursor.movePosition(QTextCursor::End);
    cursor.insertText((cursor.atStart() ? "" : "\n") + start + lines.join('\n' + start), format);
    m_log->verticalScrollBar()->setValue(m_log->verticalScrollBar()->maximum());
}

QString Console::script()
{
    catchUp();
    const QString selected = m_log->textCursor().selectedText().replace(QChar::ParagraphSeparator, '\n');
    return selected.isEmpty() ? m_log->toPlainText() : selected;
}

void Console::runFile(const QString& path)
{
    m_editor.attempt([&] { run(QString::fromUtf8(readBytes(path)).remove(QChar::ByteOrderMark), path); });
}

void Console::run(const QString& source, const QString& path)
{
    if (m_editor.inGesture()) {
        return;
    }
    catchUp();
    const QString name = path.isEmpty() ? "Python" : QFileInfo(path).completeBaseName();
    const auto start = m_editor.snapshot();
    ScriptResult result;
    try {
        startPython();
        const auto done = computeInJob(window(), "Running " + name + "…", [source, path, start](Progress& progress) {
            return runScript(source, path, *start, progress);
        });
        if (!done) {
            interruptScript();
        }
        result = done.value_or(ScriptResult{.error = "Cancelled"});
    } catch (const Error& error) {
        result.error = error.message();
    }
    if (result.editor && m_editor.document() != start->document()) {
        result = {result.output, "Another scene was opened while it ran"};
    }

    // An entry that only undoes or redoes is a comment, since the log counts the steps in its own way.
    const bool repeatable = result.editor
        && (!result.editor->history().hasStepsOf(start->history())
            || result.editor->history().index() == start->history().index());
    append(path.isEmpty() ? source : Transcript::lineForRunning(path),
           repeatable ? colors::accent.lighter(130) : colors::dimText, !repeatable);
    append(result.output, colors::animated, true);
    append(result.error, colors::changed, true);
    if (!result.editor) {
        reveal();
        emit m_editor.warned(name + " stopped, and changed nothing: " + result.error.trimmed().section('\n', -1));
        return;
    }
    m_transcript.noteScript(*start, *result.editor);
    m_editor.adopt(*result.editor, name);
    if (!path.isEmpty()) {
        emit m_editor.announced(result.output.isEmpty() ? "Ran " + name : result.output.trimmed().section('\n', -1));
    }
}

} // namespace keyarc
