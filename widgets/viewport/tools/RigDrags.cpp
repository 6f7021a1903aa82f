#include "widgets/viewport/tools/RigDrags.h"

#include "core/base/Numbers.h"
#include "core/edit/art/Groups.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/Skeleton.h"
#include "core/view/picking/Picking.h"
#include "widgets/controls/Colors.h"
#include "widgets/viewport/overlays/RigOverlays.h"

#include <QPainter>

namespace keyarc {
namespace {

/// Adds a joint under the mouse, as a child of any active joint. Over a mesh, it lands midway through the volume.
class JointDrag : public EditDrag {
public:
    JointDrag(SceneEditor& editor, const Camera& camera)
        : EditDrag(editor, "Add joint")
        , m_camera(camera)
        , m_pose(editor.pose())
    {
        immediate = true;
        if (const Node* active = editor.document().find(editor.selection().active());
            active && active->type == NodeType::Joint) {
            m_parent = active->id;
            m_last = m_pose.of(m_parent).origin();
        }
    }

    void move(const Pointer& pointer) override
    {
        const Ray ray = m_camera.rayThrough(pointer.position);
        const auto inside = editor().isFlat() || pointer.control() ? std::nullopt : middleOfSolidAt(m_pose, ray);
        Vec3 point = inside.value_or(ray.at(hitPlane(ray, m_last, m_camera.forward()).value_or(0)));
        point = ((point - m_last).array().abs() < 1e-6).select(m_last, point);
        // The art that the new bone runs through gives the bone's joint its name.
        std::vector<NodeId> art =
            nodesAt(m_pose, m_camera, m_camera.project((m_last + point) / 2).value_or(pointer.position));
        std::erase_if(art, [&](NodeId id) {
            const NodeTypeInfo& type = infoOf(m_pose.of(id).node->type);
            return m_parent == noNode || !(type.flat || type.groups);
        });
        editor().preview([&](EditorState& state, const EditContext&) {
            art.empty() ? void() : nameJointAfter(state.document, m_parent, art.front());
            state.selection = {{addJoint(state.document, m_parent, point, -m_camera.forward())}};
        });
    }

    [[nodiscard]] QString hint() const override { return "Ctrl: keep the last joint's depth   ·   Esc: cancel"; }

private:
    Camera m_camera;
    Pose m_pose;
    NodeId m_parent = noNode;
    Vec3 m_last = Vec3::Zero();
};

class LimitDrag : public EditDrag {
public:
    LimitDrag(SceneEditor& editor, const Camera& camera, const LimitArc& arc, int end)
        : EditDrag(editor, "Move limit")
        , m_camera(camera)
        , m_arc(arc)
        , m_end(end)
        , m_degrees(arc.range[end])
    {
    }

    void move(const Pointer& pointer) override
    {
        // The range stays within 1° to 359°, since a locked or free axis has no fan to drag.
        const double other = m_arc.range[1 - m_end];
        const double outward = m_end == 0 ? -1 : 1;
        const double wanted = snapped(m_arc.angleAt(m_camera, pointer.position, m_degrees), pointer.control() ? 5 : 1);
        m_degrees = other + outward * std::clamp(outward * (wanted - other), 1.0, 359.0);
        editor().preview([&](EditorState& state, const EditContext& context) {
            setValue(state.document, context,
                     {state.selection.active(), m_end == 0 ? Property::LimitMin : Property::LimitMax, m_arc.axis},
                     scalarValue(m_degrees));
        });
    }

    [[nodiscard]] QString hint() const override
    {
        return QString("%1 %2: %3°   ·   Ctrl: snap to 5°   ·   Esc: cancel")
            .arg(m_end == 0 ? "Min" : "Max", QChar('X' + m_arc.axis), formatNumber(m_degrees));
    }

private:
    Camera m_camera;
    LimitArc m_arc;
    int m_end;
    double m_degrees;
};

class WeightDrag : public EditDrag {
public:
    WeightDrag(SceneEditor& editor, const BrushOptions& brush, const Camera& camera, const Pointer& press)
        : EditDrag(editor, "Paint weights")
        , m_camera(camera)
        , m_pose(editor.pose())
        , m_stroke(m_pose, editor.selection().active(),
                   press.shift() ? BrushMode::Smooth : (press.control() ? BrushMode::Subtract : brush.mode),
                   brush.strength)
        , m_meshes(skinnedBy(editor.document(), editor.selection().active()))
        , m_radius(brush.radius)
        , m_last(press.position)
    {
    }

    void move(const Pointer& pointer) override
    {
        const int steps = static_cast<int>(std::min((pointer.position - m_last).norm() / (m_radius / 3), 40.0)) + 1;
        for (int step = m_moved ? 1 : 0; step <= steps; ++step) {
            if (const auto point =
                    surfacePointAt(m_pose, m_camera, m_last + (pointer.position - m_last) * step / steps, m_meshes)) {
                m_stroke.dab(*point, m_radius * m_camera.unitsPerPixel(*point));
            }
        }
        m_last = pointer.position;
        m_moved = true;
        editor().preview([&](EditorState& state, const EditContext&) { m_stroke.apply(state.document); });
    }

    [[nodiscard]] QString hint() const override { return "Esc: cancel the stroke"; }

private:
    Camera m_camera;
    Pose m_pose;
    WeightStroke m_stroke;
    std::vector<NodeId> m_meshes;
    double m_radius;
    Vec2 m_last;
    bool m_moved = false;
};

/// A click selects the joint under the pointer, or else whatever is there.
std::unique_ptr<Drag> selectingOnClick(std::unique_ptr<Drag> drag, const ToolPress& press)
{
    drag->click = [press] { press.joint == noNode ? press.pick() : press.editor.select({&press.joint, 1}); };
    return drag;
}

std::unique_ptr<Drag> addJointAt(const ToolPress& press)
{
    if (press.joint != noNode) {
        return selectingOnClick(press.navigate(), press);
    }
    return std::make_unique<JointDrag>(press.editor, press.camera);
}

void paintNextBone(QPainter& painter, const ToolView& view, bool dragging)
{
    const Node* last = view.editor.document().find(view.editor.selection().active());
    if (!dragging && last && last->type == NodeType::Joint) {
        const Vec2 from = view.camera.project(view.editor.pose().of(last->id).origin()).value_or(view.pointer.position);
        painter.setPen(QPen(colors::selected, 1, Qt::DashLine));
        painter.drawLine(toPoint(from), toPoint(view.pointer.position));
    }
}

bool canPaintWeights(const SceneEditor& editor)
{
    return !skinnedBy(editor.document(), editor.selection().active()).empty();
}

std::unique_ptr<Drag> paintWeightsAt(const ToolPress& press)
{
    if (!canPaintWeights(press.editor)) {
        return selectingOnClick(press.navigate(), press);
    }
    auto drag = std::make_unique<WeightDrag>(press.editor, press.options.brush, press.camera, press.pointer);
    drag->immediate = press.joint == noNode;
    return selectingOnClick(std::move(drag), press);
}

QString weightHint(const SceneEditor& editor)
{
    return canPaintWeights(editor)
        ? "Drag: paint   ·   Ctrl: subtract   ·   Shift: smooth   ·   Click a joint: paint that one"
        : "Click a joint of a skinned mesh to paint its weights";
}

} // namespace

std::vector<LimitArc> editedLimits(const SceneEditor& editor, const Camera& camera)
{
    const NodeId active = editor.selection().active();
    if (active == noNode || !editor.document().isEditable(active) || editor.isResting()) {
        return {};
    }
    return limitArcsOf(editor.pose(), editor.pose().of(active), camera);
}

std::unique_ptr<Drag> limitDragAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel)
{
    std::unique_ptr<Drag> drag;
    double nearest = 7; // Pixels.
    for (const LimitArc& arc : editedLimits(editor, camera)) {
        for (const int end : {0, 1}) {
            if (const auto seen = camera.project(arc.at(arc.range[end])); seen && (*seen - pixel).norm() < nearest) {
                nearest = (*seen - pixel).norm();
                drag = std::make_unique<LimitDrag>(editor, camera, arc, end);
            }
        }
    }
    return drag;
}

void followLimbEdit(SceneEditor& editor, const Pose& before, bool turned)
{
    if (editor.document() == *before.document) {
        return;
    }
    std::vector<NodeId> handles;
    for (const NodeId id : editor.selection().nodes) {
        const NodeId handle = handleOf(before, id, turned);
        if (handle == id || !editor.selection().contains(handle)) {
            handles.push_back(handle);
        }
    }
    if (handles.size() == editor.selection().nodes.size() && handles != editor.selection().nodes) {
        editor.select(handles);
    }
    const std::vector<Plant>& plants = editor.clip().plants;
    if (const auto moved = std::ranges::mismatch(plants, before.document->clips[editor.clipIndex()]->plants).in1;
        moved != plants.end()) {
        emit editor.announced(
            QString("“%1” is planted, so its footprint changed for all of frames %2 to %3")
                .arg(editor.document().node(moved->node).name, formatNumber(moved->start), formatNumber(moved->end)));
    }
}

constexpr ViewportTool jointTool{
    .id = "tool.joints",
    .label = "Draw Joints",
    .key = "J",
    .menu = "Rig",
    .help = "Click out a chain of joints, from the selected joint if there is one",
    .restPose = true,
    .press = addJointAt,
    .hint =
        [](const SceneEditor&) {
            return QString("Click: add a joint   ·   Click a joint: branch from it   ·   Enter or Esc: finish");
        },
    .paintCursor = paintNextBone,
    .adds = true,
    .picksTrails = false,
    .picksGhosts = false};

constexpr ViewportTool weightTool{
    .id = "tool.weights",
    .label = "Paint Weights",
    .key = "Shift+J",
    .menu = "Rig",
    .group = 1,
    .help = "Correct how much the selected joint moves its skin",
    .restPose = false,
    .press = paintWeightsAt,
    .hint = weightHint,
    .paintCursor = [](QPainter& painter, const ToolView& view,
                      bool) { overlays::paintBrush(painter, view.pointer.position, view.options.brush.radius); },
    .showData = [](const Pose& pose, NodeId active) { return showingWeights(pose, active); },
    .picksTrails = false,
    .picksGhosts = false};

} // namespace keyarc
