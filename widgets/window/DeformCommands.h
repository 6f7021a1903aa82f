#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

namespace keyarc {

// The Deform menu.

/// Lattices and patches: adding them, their points, their nets, waves and springs.
void addLatticeCommands(Commands& commands, Editor& editor);
void addTemplateCommands(Commands& commands, Editor& editor);
void addShapeKeyCommands(Commands& commands, Editor& editor);

/// The active node if it is a lattice, or else the last lattice that deforms it, or noNode.
[[nodiscard]] NodeId latticeOf(const EditorState& state);

} // namespace keyarc
