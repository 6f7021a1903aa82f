#pragma once

#include "core/ops/Selected.h"
#include "widgets/viewport/tools/TransformStart.h"

namespace keyarc {

/// Moves the handle of a selected point of the edited path. Null if the press is on none.
[[nodiscard]] std::unique_ptr<Drag> pathHandleDragAt(const TransformStart& start, const Pointer& press);

/// Inserts a point where the edited path passes the pixel. False if it does not.
bool insertPointAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel);

/// Selects the outline under the pixel and shows its points, if they were hidden. False if there is no such outline.
bool showPointsAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel);

} // namespace keyarc
