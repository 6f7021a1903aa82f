#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

namespace keyarc {

/// Adds a layer with a copy of the motion of `source`, from the frame `start` on, and returns its id. It adds if the
/// source is additive, and otherwise overrides. Unless the source is a cycle, its weight fades in and out over `fade`
/// frames.
int addClipAsLayer(Document& document, int clip, int source, double start, double fade, Progress& progress);

} // namespace keyarc
