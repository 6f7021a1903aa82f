#pragma once

#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// The selected nodes that can be squashed.
[[nodiscard]] std::vector<NodeId> squashable(const Editor& editor);
/// Stretches them as the mouse rises from `start`, and squashes them as it falls.
[[nodiscard]] std::unique_ptr<Drag> makeSquashDrag(Editor& editor, const Vec2& start);

} // namespace keyarc
