#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// A range of frames outside which two excerpts are certain to move alike. It may be infinite.
[[nodiscard]] FrameRange changedFrames(const Document& before, const Document& after);

} // namespace keyarc
