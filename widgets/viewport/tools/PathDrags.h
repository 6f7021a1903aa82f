#pragma once

#include "widgets/viewport/tools/TransformDrags.h"

namespace keyarc {

/// The active node, if it is a path or an outline that can be edited.
[[nodiscard]] const NodePose* editedPath(const Editor& editor);

/// Moves the handle of a selected point of the edited path. Null if the press is on none.
[[nodiscard]] std::unique_ptr<Drag> pathHandleDragAt(const TransformStart& start, const Pointer& press);

/// Adds a point to the edited path, or starts a new one of this type. A press on an end point calls `done` instead, and
/// on the first closes the path.
[[nodiscard]] std::unique_ptr<Drag> makeDrawDrag(Editor& editor, const Camera& camera, NodeType type,
                                                 const Pointer& press, const std::function<void()>& done);

/// Inserts a point where the edited path passes the pixel. False if it does not.
bool insertPointAt(Editor& editor, const Camera& camera, const Vec2& pixel);

} // namespace keyarc
