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
    /// The node under the press. It becomes selected once the mouse moves.
    NodeId grabbed = noNode;
    std::vector<int> grabbedPoints; ///< The active node's points under the press, selected in the same way.
    bool rolls = false;             ///< A trackball rotation.
    /// If set, this ghost's pose is edited instead of the current one, by setting keys on the ghost's frame.
    std::shared_ptr<const Pose> ghost;
};

} // namespace keyarc
