#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

namespace keyarc {

/// Swaps the left and the right of the clip's character. Each node takes its partner's key frames, and IK, plants and
/// a cycle are kept. Where the two sides' rigs differ too much for that, or the clip has strips or a time warp, it is
/// baked to FK instead, and the result is false. Throws Error if the character's rest pose is not symmetric.
bool mirrorClip(Document& document, int clip, Progress& progress);

/// Throws Error unless the rest pose of the character that the clip moves is symmetric enough to be mirrored.
void requireMirrorable(const Document& document, int clip);

} // namespace keyarc
