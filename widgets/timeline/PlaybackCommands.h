#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Playback.h"

namespace keyarc {

/// Playing, and moving the playhead.
void addPlaybackCommands(Commands& commands, SceneEditor& editor, Playback& playback);

} // namespace keyarc
