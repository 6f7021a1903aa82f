#pragma once

#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// The gizmo of the current tool on the active node; empty where there is nothing that it could change.
[[nodiscard]] std::optional<Gizmo> gizmoFor(const Editor& editor, const ViewOptions& options, const Camera& camera);

struct TransformStart {
    Editor& editor;
    ViewOptions options;
    Camera camera;
    double gridStep = 1;
    Vec2 press;
    Constraint constraint;
    /// Selected, if it is not yet, once the mouse moves.
    NodeId grabbed = noNode;
    int grabbedPoint = -1; ///< Likewise, of the active path.
    bool rolls = false;    ///< A rotation that follows the mouse like a ball.
};

/// Moves, rotates, scales or pulls the selection, or moves its pivot, as `options.tool` says.
[[nodiscard]] std::unique_ptr<Drag> makeTransformDrag(const TransformStart& start);

} // namespace keyarc
