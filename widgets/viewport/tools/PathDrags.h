#pragma once

#include "widgets/viewport/tools/TransformDrags.h"

namespace keyarc {

/// The active node, if it is a path or an outline that can be edited.
[[nodiscard]] const NodePose* editedPath(const Editor& editor);

/// Moves the handle of a selected point of the edited path. Null if the press is on none.
[[nodiscard]] std::unique_ptr<Drag> pathHandleDragAt(const TransformStart& start, const Pointer& press);

/// Inserts a point where the edited path passes the pixel. False if it does not.
bool insertPointAt(Editor& editor, const Camera& camera, const Vec2& pixel);

} // namespace keyarc
