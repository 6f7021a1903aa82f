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

bool showsGimbal(const NodePose& node, const ViewportTool& tool, Axes axes)
{
    return axes == Axes::Gimbal && tool.gizmo == GizmoKind::Rotate && node.values.usesEuler();
}

Mat3 axesFor(const Pose& pose, const NodePose& node, const ViewportTool& tool, Axes axes)
{
    if (showsGimbal(node, tool, axes)) {
        return gimbalAxes(pose, node);
    }
    return axes == Axes::World || (axes == Axes::Gimbal && tool.gizmo != GizmoKind::Rotate) ? Mat3::Identity()
                                                                                            : ownAxes(pose, node);
}

std::optional<Gizmo> gizmoFor(const SceneEditor& editor, const Pose& pose, const ViewOptions& options,
                              const Camera& camera)
{
    const Selection& selection = editor.selection();
    const bool onPoints = !selection.points.empty() && pointOwner(editor) && options.tool->picksPoints;
    const std::vector<NodeId> nodes = onPoints ? selection.nodes : transformable(editor.document(), selection.nodes);
    if (nodes.empty() || (selection.shape >= 0 && !onPoints) || !options.tool->gizmo) {
        return {};
    }
    const NodePose& node = pose.of(nodes.back());
    return Gizmo{
        *options.tool->gizmo, camera,
        onPoints ? Vec3(editedPoints(editor)(Eigen::all, selection.points).rowwise().mean())
                 : (options.tool->gizmo == GizmoKind::Rotate ? options.pivot.value_or(node.origin()) : node.origin()),
        axesFor(pose, node, *options.tool, options.axes)};
}

} // namespace keyarc
