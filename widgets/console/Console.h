#pragma once

#include "core/ops/Transcript.h"
#include "widgets/editor/Commands.h"

#include <QPlainTextEdit>
#include <deque>

namespace keyarc {

/// Runs Python on the open scene, and shows each action as the lines that would repeat it. Output and errors are shown
/// as comments, so the whole log is always a script.
class Console : public QWidget {
public:
    Console(SceneEditor& editor, Commands& commands);

    /// As one undo step. If it fails, nothing changes and the console shows why.
    void runFile(const QString& path);
    /// The selected lines, or else all of them.
    [[nodiscard]] QString script();
    /// Brings its panel to the front.
    void reveal();

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Without a `path`, it was typed.
    void run(const QString& source, const QString& path);
    /// Working out an action's lines takes time, so that waits until they can be seen.
    void postpone(std::function<QStringList()> lines);
    void catchUp();
    void append(const QString& text, const QColor& color, bool asComment);

    SceneEditor& m_editor;
    Transcript m_transcript;
    std::deque<std::function<QStringList()>> m_postponed;
    QPlainTextEdit* m_log;
};

} // namespace keyarc
