#pragma once

#include "widgets/viewport/ViewportPanel.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// The command that writes the active view to a new video and opens it, and the dialog of its settings.
void addPlayblastCommands(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& viewports);

} // namespace keyarc
