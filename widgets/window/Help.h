#pragma once

#include "widgets/editor/Commands.h"

namespace keyarc {

/// The manual, the command palette, preferences and About.
void addHelpCommands(Commands& commands);

} // namespace keyarc
