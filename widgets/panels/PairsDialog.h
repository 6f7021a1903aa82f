#pragma once

#include "core/ops/SceneEditor.h"

class QWidget;

namespace keyarc {

/// Lets the user correct the left/right node pairs of the character that `member` is in. OK makes one undo step.
void editPairs(QWidget& window, SceneEditor& editor, NodeId member);

} // namespace keyarc
