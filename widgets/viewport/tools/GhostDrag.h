#pragma once

#include "core/view/picking/Picking.h"
#include "widgets/viewport/tools/TransformStart.h"

namespace keyarc {

/// Uses the tool on a ghost, and keys the result on the ghost's frame. A click goes to that frame or, with Ctrl, keeps
/// it as a custom ghost. Where the ghost cannot be posed, the drag is `otherwise`.
[[nodiscard]] std::unique_ptr<Drag> makeGhostDrag(TransformStart start, const Ghost& ghost, const GhostHit& hit,
                                                  const Pointer& press, std::unique_ptr<Drag> otherwise);

} // namespace keyarc
