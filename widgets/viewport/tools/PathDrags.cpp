#include "widgets/viewport/tools/PathDrags.h"

#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/routes/PathEdits.h"
#include "core/eval/surface/PosedGrid.h"
#include "core/scene/Units.h"
#include "core/view/picking/Picking.h"
#include "widgets/viewport/tools/PointDrags.h"

namespace keyarc {
namespace {

constexpr double reach = 7; // Pixels.

double pixelsFrom(const Camera& camera, const Vec3& point, const Vec2& pixel)
{
    return (camera.project(point).value_or(Vec2::Constant(1e9)) - pixel).norm();
}

Vec3 onPlane(const Camera& camera, const Vec2& pixel, const Vec3& point, const Vec3& normal)
{
    const Ray ray = camera.rayThrough(pixel);
    const double distance = hitPlane(ray, point, normal).value_or(-1);
    return ray.at(distance >= 0 ? distance : std::max(hitPlane(ray, point, camera.forward()).value_or(0), 0.0));
}

class PathHandleDrag : public EditDrag {
public:
    PathHandleDrag(SceneEditor& editor, const Camera& camera, const NodePose& path, int index, Side side)
        : EditDrag(editor, "Move handle")
        , m_camera(camera)
        , m_path(path.node->id)
        , m_toWorld(path.world)
        , m_point(pathPoints(path.values)[index])
        , m_index(index)
        , m_side(side)
    {
    }

    void move(const Pointer& pointer) override
    {
        const Vec3 tip = onPlane(m_camera, pointer.position, m_toWorld * (m_point.place + m_point.handle(m_side)),
                                 m_camera.forward());
        PathPoint point = m_point;
        point.kind = pointer.control() ? PointKind::Broken : point.kind;
        editor().preview([&](EditorState& state, const EditContext& context) {
            setPathHandle(state.document, context, m_path, m_index, point, m_side,
                          m_toWorld.inverse() * tip - point.place);
        });
    }

    [[nodiscard]] QString hint() const override { return "Ctrl: break from the other handle   ·   Esc: cancel"; }

private:
    Camera m_camera;
    NodeId m_path;
    Affine m_toWorld;
    PathPoint m_point;
    int m_index;
    Side m_side;
};

class DrawDrag : public EditDrag {
public:
    DrawDrag(SceneEditor& editor, const Camera& camera, NodeType type)
        : EditDrag(editor, "Add point")
        , m_camera(camera)
        , m_type(type)
    {
        immediate = true;
        if (const NodePose* path = editedPath(editor)) {
            const int count = path->values.length(Property::Points);
            m_path = path->node->id;
            m_type = path->node->type;
            m_toWorld = path->world;
            m_last = m_toWorld * (count > 0 ? path->values.vector(Property::Points, count - 1) : Vec3::Zero());
        }
    }

    void move(const Pointer& pointer) override
    {
        // The point goes in the horizontal plane through the last point or, in an orthographic view along an axis, in
        // the plane that faces the camera. An outline's points stay in its own plane.
        const bool square = m_camera.orthographic && m_camera.forward().cwiseAbs().maxCoeff() > 1 - 1e-9;
        const Vec3 level = square ? m_camera.forward() : Vec3::UnitY();
        const Vec3 across = m_toWorld.linear().col(0).cross(m_toWorld.linear().col(1)).normalized();
        Vec3 point = onPlane(m_camera, pointer.position, m_last, m_type == NodeType::Outline ? across : level);
        point = ((point - m_last).array().abs() < 1e-9).select(m_last, point);
        editor().preview([&](EditorState& state, const EditContext&) {
            const NodeId path = m_path != noNode ? m_path : addNode(state.document, m_type, infoOf(m_type).label);
            if (m_path == noNode) {
                scaleLengths(state.document.editNode(path).values, m_type, 1 / state.document.unit());
                // An outline is a line until it is closed.
                m_type == NodeType::Outline ? state.document.editNode(path).values.setNumber(Property::Filled, 0)
                                            : void();
            }
            const int index = state.document.node(path).values.length(Property::Points);
            const std::vector<PointRun> runs = pointRunsOf(state.document.node(path).values);
            m_type == NodeType::Outline&& index > 0 && runs.back().closed
                ? startSubpath(state.document, path, m_toWorld.inverse() * point)
                : insertPoint(state.document, path, index, m_toWorld.inverse() * point);
            state.selection = {{path}, {}, {index}};
        });
    }

private:
    Camera m_camera;
    NodeType m_type;
    NodeId m_path = noNode;
    Affine m_toWorld = Affine::Identity();
    Vec3 m_last = Vec3::Zero();
};

/// Adds a point to the edited path, or starts a new path. A press on an end point finishes, and on the first also
/// closes the path. A point after a closed outline starts a further contour.
std::unique_ptr<Drag> drawAt(const ToolPress& tool)
{
    SceneEditor& editor = tool.editor;
    const Camera& camera = tool.camera;
    const Pointer& press = tool.pointer;
    const std::vector<int> hit = editedPath(editor)
        ? pointsIn(editor, camera, {press.position.array() - reach, press.position.array() + reach})
        : std::vector<int>();
    const PointRun last = hit.empty() ? PointRun() : pointRunsOf(editedPath(editor)->values).back();
    const int count = last.first + last.count;
    if (hit.empty() && insertPointAt(editor, camera, press.position)) {
        return {};
    }
    if (hit.empty() || (hit.front() != last.first && hit.back() != count - 1)) {
        return std::make_unique<DrawDrag>(editor, camera, tool.options.drawn);
    }
    if (hit.back() != count - 1 && last.count > 2) {
        editor.edit("Close path", [&](EditorState& state, const EditContext& context) {
            const NodePose& path = *editedPath(editor);
            closeSubpath(state.document, context, path.node->id, last.first, true);
            // A new outline gets a fill, and its pivot at its centre.
            if (path.node->type == NodeType::Outline && path.origin().isZero(0) && last.first == 0) {
                setValue(state.document, context, {path.node->id, Property::Filled}, scalarValue(1));
                movePivot(state.document, editor.pose(), path.node->id, controlPoints(path).rowwise().mean());
            }
        });
    }
    tool.finish();
    return {};
}

} // namespace

std::unique_ptr<Drag> pathHandleDragAt(const TransformStart& start, const Pointer& press)
{
    SceneEditor& editor = start.editor;
    const NodePose* path = editedPath(editor);
    if (!path) {
        return {};
    }
    const std::vector<PathPoint> points = pathPoints(path->values);
    for (const int index : editor.selection().points) {
        for (const Side side : {Side::In, Side::Out}) {
            if (pixelsFrom(start.camera, path->world * (points[index].place + points[index].handle(side)),
                           press.position)
                <= reach) {
                return std::make_unique<PathHandleDrag>(editor, start.camera, *path, index, side);
            }
        }
    }
    return {};
}

bool insertPointAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel)
{
    constexpr int steps = 200;
    const NodePose* path = editedPath(editor);
    if (!path || !pointsIn(editor, camera, {pixel.array() - reach, pixel.array() + reach}).empty()) {
        return false;
    }
    std::optional<double> parameter;
    double nearest = reach;
    for (const Cubic& cubic : pathCubics(path->values, path->world.linear())) {
        for (int step = 0; step < steps; ++step) {
            const double t = (step + 0.5) / steps;
            if (const double pixels = pixelsFrom(camera, path->origin() + cubic.at(t), pixel); pixels < nearest) {
                nearest = pixels;
                parameter = cubic.from + t;
            }
        }
    }
    if (parameter) {
        editor.edit("Insert point", [&](EditorState& state, const EditContext&) {
            state.selection.points = {splitPath(state.document, *path, *parameter)};
        });
    }
    return parameter.has_value();
}

bool showPointsAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel)
{
    const std::vector<NodeId> hits = nodesAt(editor.pose(), camera, pixel);
    const auto top =
        std::ranges::find_if(hits, [&](NodeId id) { return infoOf(editor.document().node(id).type).flat; });
    if (top == hits.end() || editor.document().node(*top).type != NodeType::Outline
        || editor.document().node(*top).values.flag(Property::EditsPoints)) {
        return false;
    }
    editor.edit("Edit points", [&](EditorState& state, const EditContext& context) {
        setValue(state.document, context, {*top, Property::EditsPoints}, scalarValue(1));
        state.selection = {{*top}};
    });
    return true;
}

constexpr ViewportTool drawTool{.id = "tool.draw",
                                .label = "Draw Path",
                                .key = "Shift+W",
                                .help = "Click out a new path, or add points to the selected one",
                                .press = drawAt,
                                .hint =
                                    [](const SceneEditor&) {
                                        return QString("Click: add a point, or insert one on the line   ·   Click the "
                                                       "first point: close the path   ·   Enter or Esc: finish");
                                    },
                                .adds = true,
                                .picksTrails = false,
                                .picksGhosts = false};

} // namespace keyarc
