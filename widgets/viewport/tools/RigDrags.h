#pragma once

#include "core/view/picking/LimitArcs.h"
#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// The joint limit arcs of the active node, if it can be edited.
[[nodiscard]] std::vector<LimitArc> editedLimits(const SceneEditor& editor, const Camera& camera);
/// Moves one end of a limit; null if the pixel is on none.
[[nodiscard]] std::unique_ptr<Drag> limitDragAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel);

/// Call after a move or rotation from the pose `before`. If dragging a chain's tip moved its IK target, selects the
/// target instead, so that keying and the editors act on what changed. Also announces any footprint that moved.
void followLimbEdit(SceneEditor& editor, const Pose& before, bool turned);

} // namespace keyarc
