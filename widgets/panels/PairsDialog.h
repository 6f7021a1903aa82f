#pragma once

#include "core/ops/SceneEditor.h"

class QWidget;

namespace keyarc {

/// Lists the left and right pairs of this node's character, to be corrected. OK makes one undo step.
void editPairs(QWidget& window, SceneEditor& editor, NodeId member);

} // namespace keyarc
