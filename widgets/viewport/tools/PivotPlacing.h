#pragma once

#include "core/view/Camera.h"
#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// Follows the mouse over joints and surfaces, and tells `place` of each point. It is told of none if it is cancelled.
[[nodiscard]] std::unique_ptr<Drag> makePivotPlacing(const SceneEditor& editor, const Camera& camera,
                                                     std::function<void(std::optional<Vec3>)> place);

} // namespace keyarc
