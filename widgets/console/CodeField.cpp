#include "widgets/console/CodeField.h"

#include <QKeyEvent>
#include <QMimeData>
#include <QRegularExpression>
#include <QTextBlock>

namespace keyarc {

CodeField::CodeField()
{
    setObjectName("Python input");
    setAccessibleName(objectName());
    setPlaceholderText(
        "Type Python, such as scene.node_names or help(scene). Enter runs it, and Shift+Enter adds a line");
    setToolTip("The open scene is called scene. What you run is one undo step");
    setLineWrapMode(NoWrap);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTabChangesFocus(true);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeField::fitHeight);
    ensurePolished();
    fitHeight();
}

void CodeField::fitHeight()
{
    constexpr int mostLines = 8;
    setVerticalScrollBarPolicy(blockCount() > mostLines ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
    setFixedHeight(std::min(blockCount(), mostLines) * fontMetrics().lineSpacing() + 14);
}

void CodeField::insertFromMimeData(const QMimeData* source)
{
    // Qt 6.4 crashes on a clipboard or a selection that offers no format.
    if (source && source->hasText()) {
        QPlainTextEdit::insertFromMimeData(source);
    }
}

void CodeField::keyPressEvent(QKeyEvent* event)
{
    const int line = textCursor().blockNumber();
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        breakLineOrSubmit(event->modifiers());
    } else if (event->key() == Qt::Key_Up && line == 0) {
        recall(-1);
    } else if (event->key() == Qt::Key_Down && line == blockCount() - 1) {
        recall(1);
    } else if (event->key() == Qt::Key_Escape) {
        clearFocus();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CodeField::breakLineOrSubmit(Qt::KeyboardModifiers modifiers)
{
    static const QRegularExpression spaces("^ *");
    const QString line = textCursor().block().text();
    const QString indent = spaces.match(line).captured() + (line.trimmed().endsWith(':') ? "    " : "");
    const bool inBlock = !indent.isEmpty() && !line.trimmed().isEmpty();
    if (modifiers.testFlag(Qt::ShiftModifier) || (inBlock && !modifiers.testFlag(Qt::ControlModifier))) {
        insertPlainText('\n' + indent);
        return;
    }
    if (const QString source = toPlainText().trimmed(); !source.isEmpty()) {
        m_entries.back() = source;
        m_shown = static_cast<int>(m_entries.size());
        m_entries << QString();
        clear();
        emit submitted(source);
    }
}

void CodeField::recall(int step)
{
    if (m_shown == m_entries.size() - 1) {
        m_entries.back() = toPlainText();
    }
    if (const int wanted = m_shown + step; wanted >= 0 && wanted < m_entries.size()) {
        setPlainText(m_entries[m_shown = wanted]);
        moveCursor(QTextCursor::End);
    }
}

} // namespace keyarc
