#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Playback.h"
#include "widgets/sound/SoundTrack.h"

namespace keyarc {

/// Playing, and moving the playhead.
void addPlaybackCommands(Commands& commands, Editor& editor, Playback& playback);
/// Clips, their cycles, and inserting and removing time.
void addClipCommands(Commands& commands, Editor& editor);
/// Markers, the preview range and the sound.
void addGuideCommands(Commands& commands, Editor& editor, SoundTrack& sound);

} // namespace keyarc
