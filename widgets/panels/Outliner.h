#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

#include <QWidget>

namespace keyarc {

/// The tree of nodes, with a filter field above it.
class Outliner : public QWidget {
    Q_OBJECT

public:
    Outliner(SceneEditor& editor, Commands& commands);
};

} // namespace keyarc
