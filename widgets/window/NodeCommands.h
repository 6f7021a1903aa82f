#pragma once

#include "widgets/viewport/ViewportPanel.h"

namespace keyarc {

/// Adds the node commands that change the selection or a mode, and gives operations their view-dependent arguments.
void addNodeCommands(Commands& commands, SceneEditor& editor, ViewportPanel& viewports);

} // namespace keyarc
