#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

[[nodiscard]] bool showsGimbal(const NodePose& node, const ViewportTool& tool, Axes axes);
/// The axes of the tool's gizmo, as unit columns in world space.
[[nodiscard]] Mat3 axesFor(const Pose& pose, const NodePose& node, const ViewportTool& tool, Axes axes);
/// The gizmo of the current tool on the active node or its selected points; empty where there is nothing that it could
/// change.
[[nodiscard]] std::optional<Gizmo> gizmoFor(const SceneEditor& editor, const Pose& pose, const ViewOptions& options,
                                            const Camera& camera);

} // namespace keyarc
