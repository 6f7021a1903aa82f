#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/panels/PictureChecks.h"

#include <QWidget>

namespace keyarc {

/// Appears while the scene has pictures that cannot be shown, and lists them with their causes and their users.
class UnshownNotice : public QWidget {
    Q_OBJECT

public:
    UnshownNotice(SceneEditor& editor, Commands& commands, const PictureChecks& checks);

signals:
    /// The user wants to see this part's material, or this image node.
    void followed(NodeId node, int part);

private:
    void showList();

    SceneEditor& m_editor;
    const PictureChecks& m_checks;
};

} // namespace keyarc
