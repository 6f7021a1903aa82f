#pragma once

#include "core/ops/SceneEditor.h"

#include <QGridLayout>

namespace keyarc {

/// Adds a row to the grid for each lattice that deforms the node, with buttons that select, reorder and remove it.
void addLatticeRows(SceneEditor& editor, NodeId node, QGridLayout& grid);

} // namespace keyarc
