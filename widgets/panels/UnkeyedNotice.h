#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

#include <QWidget>

namespace keyarc {

/// Appears while any frame has unkeyed changes, and offers to key, go to or discard the nearest.
class UnkeyedNotice : public QWidget {
    Q_OBJECT

public:
    UnkeyedNotice(SceneEditor& editor, Commands& commands);

private:
    SceneEditor& m_editor;
};

} // namespace keyarc
