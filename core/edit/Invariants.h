#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Runs after every edit. Keeps anchors on their places along routes, gives IK targets their cycle's root motion, links
/// strips to their clips, and recomputes the warps that say when retimed keys play. A warp stays fixed during an edit,
/// so that X, Y and Z are keyed on one frame. Throws Error if the edit has made nodes or clips depend on each other in
/// a loop, or has keyed the base under strips.
void restoreInvariants(Document& document, const Document& before);

} // namespace keyarc
