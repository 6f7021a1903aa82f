#pragma once

#include "core/view/picking/Gizmo.h"
#include "widgets/controls/DragSurface.h"

namespace keyarc {

struct TransformStart;
struct ViewOptions;

/// What a tool is told of the view in which it is used.
struct ToolView {
    SceneEditor& editor;
    const ViewOptions& options;
    Camera camera;
    Pointer pointer;
    std::optional<Box2> picture; ///< The pixels of the scene's camera's picture, if the view shows it.
    bool throughCamera;
    Vec3 target; ///< What the view orbits round.
};

/// A press of the left button, with the view's own actions for the tool to fall back on.
struct ToolPress : ToolView {
    QWidget& widget;
    NodeId joint = noNode;                           ///< The joint whose dot is under the pointer.
    std::function<std::unique_ptr<Drag>()> navigate; ///< A drag that orbits or pans.
    std::function<void()> pick;                      ///< Selects what is under the pointer.
    std::function<void()> finish;                    ///< Goes back to the Move tool.
};

/// Declares one mouse mode of the viewport: its command, its gizmo, what it does with a press, and what it draws.
struct ViewportTool {
    const char* id; ///< Of its command and its icon.
    const char* label;
    const char* key;
    const char* blenderKey = nullptr; ///< Where it differs.
    const char* menu = "Node/Tool";
    int group = 0;
    const char* help;

    /// For a rigging tool: whether it works on the rest pose. Choosing one also shows the bones.
    std::optional<bool> restPose;
    std::optional<GizmoKind> gizmo;
    /// The drag that starts on its gizmo, on a node or on a ghost. Null if it moves nothing.
    std::unique_ptr<Drag> (*transform)(const TransformStart& start) = nullptr;
    const char* verb = nullptr; ///< What that drag does, for the status bar.

    /// Takes every press, in place of the usual picking. Enter or Escape ends such a tool. The result may be null.
    std::unique_ptr<Drag> (*press)(const ToolPress& press) = nullptr;
    /// True if it has dealt with the double click.
    bool (*doubleClick)(const ToolPress& press) = nullptr;
    QString (*hint)(const SceneEditor& editor) = nullptr;
    void (*paint)(QPainter& painter, const ToolView& view) = nullptr;
    /// Called while the mouse is over the view, which is then repainted as it moves.
    void (*paintCursor)(QPainter& painter, const ToolView& view, bool dragging) = nullptr;
    /// Returns a pose that shows data, such as skin weights, in place of the meshes' materials. Blur, refinement and
    /// joint limits are then not drawn.
    Pose (*showData)(const Pose& pose, NodeId active) = nullptr;

    bool adds = false; ///< It makes new nodes or points.
    bool picksPoints = true;
    bool picksTrails = true;
    bool picksGhosts = true;
    bool onBar = true; ///< False where another panel has its button.
};

// Each is defined beside its drags.
extern const ViewportTool selectTool;
extern const ViewportTool moveTool;
extern const ViewportTool rotateTool;
extern const ViewportTool scaleTool;
extern const ViewportTool pivotTool;
extern const ViewportTool drawTool;
extern const ViewportTool jointTool;
extern const ViewportTool weightTool;
extern const ViewportTool pullTool;
extern const ViewportTool recordTool;
extern const ViewportTool drawOverTool;
extern const ViewportTool gradientTool;
extern const ViewportTool meshTool;

/// In the order of the tool bar.
inline constexpr std::array viewportTools{&selectTool, &moveTool,     &rotateTool, &scaleTool, &pivotTool,
                                          &recordTool, &drawOverTool, &drawTool,   &jointTool, &weightTool,
                                          &pullTool,   &gradientTool, &meshTool};

} // namespace keyarc
