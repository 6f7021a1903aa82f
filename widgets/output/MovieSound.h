#pragma once

#include "core/base/Progress.h"
#include "core/scene/Clip.h"

#include <QFileDevice>

namespace keyarc {

/// Writes the clip's mix as a movie of these frames needs it: a frame's worth for each. It waits for ffmpeg, so run it
/// as a job. Throws Error if a sound cannot be decoded.
void writeMovieSound(QFileDevice& file, const Clip& clip, double fps, std::span<const double> frames,
                     Progress& progress);

} // namespace keyarc
