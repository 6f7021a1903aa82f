#pragma once

#include "widgets/editor/Commands.h"

namespace keyarc {

/// Chooses the keymap and rebinds its keys. OK applies and saves them.
void showPreferences(Commands& commands);

} // namespace keyarc
