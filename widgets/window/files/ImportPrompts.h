#pragma once

#include "widgets/viewport/ViewportPanel.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// Makes each operation that takes a file ask the user for one, and load it with the usual prompts.
void bindImports(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& views);

/// Opens an SVG or layered art if the scene is new and untouched, and otherwise adds it to the scene.
void addArtFile(QWidget& window, SceneEditor& editor, SceneFiles& files, const QString& path);

/// Shows a message if the picture cannot be read.
void addImageFile(QWidget& window, SceneEditor& editor, const QString& path);

} // namespace keyarc
