#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Runs after every edit. Keeps anchors on their places along routes, gives IK targets their cycle's root motion, and
/// recomputes the time warps that say when retimed position keys play. A warp stays fixed during an edit, so that X, Y
/// and Z are keyed on one frame. Throws Error if the edit has made nodes depend on each other in a loop.
void restoreInvariants(Document& document, const Document& before);

} // namespace keyarc
