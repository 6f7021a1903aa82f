#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

namespace keyarc {

/// Changes the nodes' rotation mode as one undo step, and announces the error or why it cannot be done.
void convertRotations(QWidget& window, Editor& editor, const std::vector<NodeId>& nodes, int mode);

/// Converting joints to Euler curves, and rotating about any line.
void addRotationCommands(Commands& commands, Editor& editor);

} // namespace keyarc
