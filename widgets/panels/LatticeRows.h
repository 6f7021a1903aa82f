#pragma once

#include "widgets/editor/Editor.h"

#include <QGridLayout>

namespace keyarc {

/// Lays a row on the grid for each lattice that deforms the node, with buttons that select, reorder and remove it.
void addLatticeRows(Editor& editor, NodeId node, QGridLayout& grid);

} // namespace keyarc
