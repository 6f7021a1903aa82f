#pragma once

#include "widgets/viewport/ViewportPanel.h"

namespace keyarc {

/// Adds the commands on nodes that change the selection or a mode, and tells operations what they need of the view.
void addNodeCommands(Commands& commands, SceneEditor& editor, ViewportPanel& viewports);

} // namespace keyarc
