#pragma once

#include "core/edit/nodes/Importing.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// Asks for a file, and then how it fits, starting from this choice for its motion.
void importIntoScene(Commands& commands, Editor& editor, SceneFiles& files, ImportedMotion motion);

void addImportCommands(Commands& commands, Editor& editor, SceneFiles& files);

} // namespace keyarc
