#pragma once

#include "core/base/Progress.h"
#include "core/scene/Clip.h"
#include "widgets/sound/Samples.h"

#include <memory>

namespace keyarc {

/// Decodes a sound file's bytes to 48 kHz stereo with the ffmpeg program, which may read nothing else. It waits for
/// ffmpeg, so run it as a job. Throws Error with the sound's name and the cause.
[[nodiscard]] std::shared_ptr<const Samples> decodeSound(const Sound& sound, Progress& progress);

} // namespace keyarc
