#pragma once

#include "widgets/viewport/TransformDrags.h"

namespace keyarc {

/// The active node, if it is a path that can be edited.
[[nodiscard]] const NodePose* editedPath(const Editor& editor);

/// Those of the edited path's points that lie in a box of pixels.
[[nodiscard]] std::vector<int> pointsIn(const Editor& editor, const Camera& camera, const Box2& pixels);

/// Moves a point of the edited path, or a selected point's handle. Null if the press is on neither.
[[nodiscard]] std::unique_ptr<Drag> pathDragAt(TransformStart start, const Pointer& press);

/// Adds a point to the edited path, or starts a new path. A press on an end point calls `done` instead, and on the
/// first closes the path.
[[nodiscard]] std::unique_ptr<Drag> makeDrawDrag(Editor& editor, const Camera& camera, const Pointer& press,
                                                 const std::function<void()>& done);

/// Inserts a point where the edited path passes the pixel. False if it does not.
bool insertPointAt(Editor& editor, const Camera& camera, const Vec2& pixel);

} // namespace keyarc
