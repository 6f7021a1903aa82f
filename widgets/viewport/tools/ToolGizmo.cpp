#include "widgets/viewport/tools/ToolGizmo.h"

#include "core/edit/nodes/Transforming.h"
#include "widgets/viewport/tools/PointDrags.h"

namespace keyarc {
namespace {

Mat3 ownAxes(const Pose& pose, const NodePose& node)
{
    // Leaves out the node's own scale, which may be zero or negative.
    return rotationPart(pose.rotationSpace(node) * node.values.rotation());
}

} // namespace

bool showsGimbal(const NodePose& node, Tool tool, Axes axes)
{
    return axes == Axes::Gimbal && tool == Tool::Rotate && node.values.usesEuler();
}

Mat3 axesFor(const Pose& pose, const NodePose& node, Tool tool, Axes axes)
{
    if (showsGimbal(node, tool, axes)) {
        return gimbalAxes(pose, node);
    }
    return axes == Axes::World || (axes == Axes::Gimbal && tool != Tool::Rotate) ? Mat3::Identity()
                                                                                 : ownAxes(pose, node);
}

std::optional<Gizmo> gizmoFor(const Editor& editor, const Pose& pose, const ViewOptions& options, const Camera& camera)
{
    const Selection& selection = editor.selection();
    const bool onPoints = !selection.points.empty() && pointOwner(editor) && options.tool != Tool::Pivot;
    const std::vector<NodeId> nodes = onPoints ? selection.nodes : transformable(editor.document(), selection.nodes);
    if (nodes.empty() || (selection.shape >= 0 && !onPoints) || options.tool == Tool::Select
        || options.tool == Tool::Draw || options.tool == Tool::Joints || options.tool == Tool::Weights) {
        return {};
    }
    const NodePose& node = pose.of(nodes.back());
    const GizmoKind notRotating = options.tool == Tool::Scale ? GizmoKind::Scale : GizmoKind::Move;
    return Gizmo{options.tool == Tool::Rotate ? GizmoKind::Rotate : notRotating, camera,
                 onPoints ? Vec3(editedPoints(editor)(Eigen::all, selection.points).rowwise().mean()) : node.origin(),
                 axesFor(pose, node, options.tool, options.axes)};
}

} // namespace keyarc
