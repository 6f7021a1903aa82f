#pragma once

#include "core/sequence/Repertoire.h"

namespace keyarc {

/// Gives each clip that has strips the motion that they play, and keeps it where nothing that it depends on has
/// changed. The work of a motion is done when it is first asked for.
///
/// Throws Error if a strip names no clip, a clip would contain itself, the strips of a track are out of order, or any
/// is past a limit.
void linkStrips(Document& document);

/// The clips of a track's character. The clip must be linked, and the track must play.
[[nodiscard]] std::shared_ptr<const Repertoire> repertoireOf(const Clip& clip, int track);

/// Whether no track below this one plays for its character.
[[nodiscard]] bool isLowestTrack(const Clip& clip, int track);

} // namespace keyarc
