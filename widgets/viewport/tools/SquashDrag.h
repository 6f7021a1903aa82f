#pragma once

#include "core/ops/Selected.h"
#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// Stretches the selected nodes as the mouse rises from `start`, and squashes them as it falls.
[[nodiscard]] std::unique_ptr<Drag> makeSquashDrag(SceneEditor& editor, const Vec2& start);

} // namespace keyarc
