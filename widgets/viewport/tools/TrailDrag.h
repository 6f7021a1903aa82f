#pragma once

#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/Trails.h"

namespace keyarc {

/// Reshapes the motion trail or, with Ctrl, slides the grip along it. A click goes to the grip's frame.
[[nodiscard]] std::unique_ptr<Drag> makeTrailDrag(SceneEditor& editor, const Trails::Hit& hit,
                                                  const ViewOptions& options, const Camera& camera, const Vec2& press);

/// Puts the active node's traced point under the mouse: on a surface, or else at the node's depth.
[[nodiscard]] std::unique_ptr<Drag> makeTrailPointDrag(SceneEditor& editor, const Camera& camera);

} // namespace keyarc
