#include "widgets/viewport/tools/GhostDrag.h"

#include "core/edit/clips/GhostEdits.h"

namespace keyarc {

std::unique_ptr<Drag> makeGhostDrag(TransformStart start, const Ghost& ghost, const GhostHit& hit, const Pointer& press,
                                    std::unique_ptr<Drag> otherwise)
{
    SceneEditor& editor = start.editor;
    const ViewportTool*& tool = start.options.tool;
    const bool moves = tool->gizmo == GizmoKind::Move;
    const bool isJoint = editor.document().node(hit.node).type == NodeType::Joint;
    start.grabbed = isJoint
        ? hit.node
        : posedThrough(ghost.pose, editor.clip(), hit.node, hit.point, editor.selection().nodes, !moves);
    start.ghost = std::make_shared<Pose>(ghost.pose);
    start.camera = ghost.camera;

    std::unique_ptr<Drag> drag = std::move(otherwise);
    // Shutter ghosts lie between frames, so they can be keyed only if sub-frame keys are allowed.
    const bool keyable = ghost.pose.exposed == ghost.pose.frame || editor.subFrames();
    if (tool->transform && keyable && start.grabbed != noNode && editor.document().isEditable(start.grabbed)) {
        // Moving a joint would detach it from its bone, so the Pull tool is used instead.
        tool = moves && editor.document().node(start.grabbed).type == NodeType::Joint ? &pullTool : tool;
        drag = start.options.tool->transform(start);
    }
    drag->click = [&editor, frame = ghost.pose.frame, keeps = press.control()] {
        keeps ? void(editor.perform("ghosts.custom", {{"frame", frame}})) : editor.setFrame(frame);
    };
    return drag;
}

} // namespace keyarc
