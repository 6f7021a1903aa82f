#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

namespace keyarc {

// The Rig menu.

/// The rest pose, mirroring, skinning, limits and pairs.
void addSkeletonCommands(Commands& commands, Editor& editor);
/// Adding, matching, planting and baking.
void addIkCommands(Commands& commands, Editor& editor);
void addConstraintCommands(Commands& commands, Editor& editor);

} // namespace keyarc
