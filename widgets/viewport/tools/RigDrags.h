#pragma once

#include "core/view/picking/LimitArcs.h"
#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// Those of the active node, if it can be edited.
[[nodiscard]] std::vector<LimitArc> editedLimits(const SceneEditor& editor, const Camera& camera);
/// Moves one end of a limit; null if the pixel is on none.
[[nodiscard]] std::unique_ptr<Drag> limitDragAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel);

/// After a move or a turn from `before`, selects each target in place of the tip that was dragged by it, so that keying
/// and the editors act on what changed. It also says if a footprint moved.
void followLimbEdit(SceneEditor& editor, const Pose& before, bool turned);

} // namespace keyarc
