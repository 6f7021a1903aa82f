#pragma once

#include "widgets/editor/Editor.h"

class QWidget;

namespace keyarc {

/// Lists the left and right pairs of this node's character, to be corrected. OK makes one undo step.
void editPairs(QWidget& window, Editor& editor, NodeId member);

} // namespace keyarc
