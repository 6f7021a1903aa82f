#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

#include <QMainWindow>

namespace keyarc {

/// Shows the editor's messages, and the hints of the panels that the window has by now.
void addStatusBar(QMainWindow& window, SceneEditor& editor, Commands& commands);

} // namespace keyarc
