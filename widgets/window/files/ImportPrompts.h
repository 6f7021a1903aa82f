#pragma once

#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// Has the operations that take a file ask for one, and read it with the user's consent.
void bindImports(Commands& commands, SceneEditor& editor, SceneFiles& files);

/// Shows a message if the picture cannot be read.
void addImageFile(QWidget& window, SceneEditor& editor, const QString& path);

} // namespace keyarc
