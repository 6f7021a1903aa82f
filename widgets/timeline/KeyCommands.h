#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/timeline/Channels.h"

namespace keyarc {

/// Setting keys on the selected nodes, and auto-key.
void addKeyingCommands(Commands& commands, Editor& editor);

/// Selecting, inserting, deleting and shaping the keys of the shown channels.
void addKeyCommands(Commands& commands, Editor& editor, const Channels& channels);

/// The shape of the first selected key, which stands for them all in the interface; null if there is none.
[[nodiscard]] const KeyShape* selectedShape(const Editor& editor);

} // namespace keyarc
