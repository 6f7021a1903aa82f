#pragma once

#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

/// The member "sounds" of a clip's object or, for one sound that is played whole, "sound" and "soundStart".
void writeSounds(Writing& writing, const Clip& clip, Json& object);
void readSounds(const Reading& reading, Clip& clip, const Field& object);

} // namespace keyarc::json
