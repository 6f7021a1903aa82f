#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

#include <QMainWindow>

namespace keyarc {

/// Shows the editor's messages, and the hints of the panels that the window has by now.
void addStatusBar(QMainWindow& window, Editor& editor, Commands& commands);

} // namespace keyarc
