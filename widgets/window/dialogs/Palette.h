#pragma once

#include "widgets/editor/Commands.h"

namespace keyarc {

/// Finds a command by any of its words, and runs it.
void showPalette(Commands& commands);

} // namespace keyarc
