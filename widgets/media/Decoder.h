#pragma once

#include "core/base/Progress.h"
#include "core/scene/SoundStrip.h"
#include "widgets/media/Samples.h"

/// These wait for the ffmpeg program, so run them as jobs. They throw Error with the file's name and the cause.
namespace keyarc {

/// ffmpeg is given the sound's bytes, and may read nothing else.
[[nodiscard]] std::shared_ptr<const Samples> decodeSound(const Sound& sound, Progress& progress);
/// A video's sound as FLAC, beginning with its first picture.
[[nodiscard]] Sound soundOfVideo(const QString& path, Progress& progress);

} // namespace keyarc
