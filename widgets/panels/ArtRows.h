#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/panels/GradientBar.h"

#include <QGridLayout>

/// The inspector's rows for what flat art has besides its properties. Each keeps up with the active node.
namespace keyarc {

/// The words and the font.
void addTextRows(SceneEditor& editor, QGridLayout& grid);
/// A thumbnail of each drawing in the slot, which a click shows.
void addDrawingsRow(SceneEditor& editor, NodeId slot, QGridLayout& grid);
void addGradientRow(GradientBar* bar, const Commands& commands, QGridLayout& grid);

} // namespace keyarc
