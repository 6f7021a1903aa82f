#pragma once

#include "widgets/viewport/ViewportPanel.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// Makes each operation that takes a file ask the user for one, and load it with the usual prompts.
void bindImports(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& views);

/// Shows a message if the picture cannot be read.
void addImageFile(QWidget& window, SceneEditor& editor, const QString& path);

} // namespace keyarc
