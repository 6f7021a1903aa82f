#pragma once

#include "widgets/console/Console.h"

namespace keyarc {

/// Adds a command for each .py file in the user's folder of scripts, and follows that folder as it changes. Also adds
/// the commands that run any file, and that save the console's log there.
void addUserScripts(Commands& commands, SceneEditor& editor, Console& console);

} // namespace keyarc
