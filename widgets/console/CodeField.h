#pragma once

#include <QPlainTextEdit>

namespace keyarc {

/// Where Python is typed. Enter submits it, unless a block is open: then an empty line does. Up and Down recall earlier
/// entries.
class CodeField : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeField();

signals:
    void submitted(const QString& source);

protected:
    void insertFromMimeData(const QMimeData* source) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void breakLineOrSubmit(Qt::KeyboardModifiers modifiers);
    void recall(int step);
    void fitHeight();

    QStringList m_entries{QString()}; ///< The last is what was being typed.
    int m_shown = 0;
};

} // namespace keyarc
