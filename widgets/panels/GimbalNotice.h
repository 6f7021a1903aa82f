#pragma once

#include "widgets/editor/Editor.h"

#include <QLabel>
#include <QToolButton>

namespace keyarc {

/// Appears while the active node is near gimbal lock, and offers the rotation mode that stays clearest of it.
class GimbalNotice : public QWidget {
    Q_OBJECT

public:
    explicit GimbalNotice(Editor& editor);

private:
    void refresh();

    Editor& m_editor;
    QLabel* m_label = new QLabel;
    QToolButton* m_button = new QToolButton;
    std::optional<int> m_better; ///< Empty until it is needed.
};

} // namespace keyarc
