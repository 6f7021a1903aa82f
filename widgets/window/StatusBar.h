#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

#include <QMainWindow>

namespace keyarc {

/// Shows the editor's messages, and the hints of every DragSurface that the window has at the time of the call.
void addStatusBar(QMainWindow& window, SceneEditor& editor, Commands& commands);

} // namespace keyarc
