#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

#include <QWidget>

namespace keyarc {

/// Appears while unkeyed changes wait on some frame, and offers to key, visit or discard the nearest.
class UnkeyedNotice : public QWidget {
    Q_OBJECT

public:
    UnkeyedNotice(SceneEditor& editor, Commands& commands);

private:
    SceneEditor& m_editor;
};

} // namespace keyarc
