#pragma once

#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/tools/ToolGizmo.h"

namespace keyarc {

struct TransformStart {
    SceneEditor& editor;
    ViewOptions options;
    Camera camera;
    double gridStep = 1;
    Vec2 press;
    AxisLock constraint;
    /// Selected, if it is not yet, once the mouse moves.
    NodeId grabbed = noNode;
    std::vector<int> grabbedPoints; ///< Likewise, of the active node.
    bool rolls = false;             ///< A rotation that follows the mouse like a ball.
    /// The pose that is edited in place of the present one, by keys on its own frame.
    std::shared_ptr<const Pose> ghost;
};

} // namespace keyarc
