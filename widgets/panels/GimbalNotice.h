#pragma once

#include "core/ops/SceneEditor.h"

#include <QLabel>
#include <QToolButton>

namespace keyarc {

/// Appears while the active node is near gimbal lock, and offers the rotation mode that stays farthest from it.
class GimbalNotice : public QWidget {
    Q_OBJECT

public:
    explicit GimbalNotice(SceneEditor& editor);

private:
    void refresh();

    SceneEditor& m_editor;
    QLabel* m_label = new QLabel;
    QToolButton* m_button = new QToolButton;
    std::optional<int> m_better; ///< The rotation mode to offer; empty until it is needed.
};

} // namespace keyarc
