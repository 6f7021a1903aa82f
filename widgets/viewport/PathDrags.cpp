#include "widgets/viewport/PathDrags.h"

#include "core/edit/Nodes.h"
#include "core/edit/PathEdits.h"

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
    PathHandleDrag(Editor& editor, const Camera& camera, const NodePose& path, int index, Side side)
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
        editor().preview([&](EditorState& state, const EditContext&) {
            setPathHandle(state.document, m_path, m_index, point, m_side, m_toWorld.inverse() * tip - point.place);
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
    DrawDrag(Editor& editor, const Camera& camera)
        : EditDrag(editor, "Add point")
        , m_camera(camera)
    {
        immediate = true;
        if (const NodePose* path = editedPath(editor)) {
            const int count = path->values.length(Property::Points);
            m_path = path->node->id;
            m_toWorld = path->world;
            m_last = m_toWorld * (count > 0 ? path->values.vector(Property::Points, count - 1) : Vec3::Zero());
        }
    }

    void move(const Pointer& pointer) override
    {
        // Level with the last point, unless the view is square on to another plane.
        const bool square = m_camera.orthographic && m_camera.forward().cwiseAbs().maxCoeff() > 1 - 1e-9;
        Vec3 point = onPlane(m_camera, pointer.position, m_last, square ? m_camera.forward() : Vec3::UnitY());
        point = ((point - m_last).array().abs() < 1e-9).select(m_last, point);
        editor().preview([&](EditorState& state, const EditContext&) {
            const NodeId path = m_path != noNode ? m_path : addNode(state.document, NodeType::Path, "Path");
            const int index = state.document.node(path).values.length(Property::Points);
            insertPoint(state.document, path, index, m_toWorld.inverse() * point);
            state.selection = {{path}, {}, {index}};
        });
    }

private:
    Camera m_camera;
    NodeId m_path = noNode;
    Affine m_toWorld = Affine::Identity();
    Vec3 m_last = Vec3::Zero();
};

} // namespace

const NodePose* editedPath(const Editor& editor)
{
    const Node* node = editor.document().find(editor.selection().active());
    const bool edited = node && node->type == NodeType::Path && editor.document().isEditable(node->id);
    return edited && isInvertible(editor.pose().of(node->id).world.linear()) ? &editor.pose().of(node->id) : nullptr;
}

std::vector<int> pointsIn(const Editor& editor, const Camera& camera, const Box2& pixels)
{
    std::vector<int> points;
    const NodePose* path = editedPath(editor);
    for (int index = 0; path && index < path->values.length(Property::Points); ++index) {
        if (const auto pixel = camera.project(path->world * path->values.vector(Property::Points, index));
            pixel && pixels.contains(*pixel)) {
            points.push_back(index);
        }
    }
    return points;
}

std::unique_ptr<Drag> pathDragAt(TransformStart start, const Pointer& press)
{
    Editor& editor = start.editor;
    const NodePose* path = editedPath(editor);
    if (!path) {
        return {};
    }
    const std::vector<PathPoint> points = pathPoints(path->values);
    const auto pixelsTo = [&](const PathPoint& point) {
        return pixelsFrom(start.camera, path->world * point.place, press.position);
    };
    if (const auto nearest = std::ranges::min_element(points, {}, pixelsTo);
        nearest != points.end() && pixelsTo(*nearest) <= reach) {
        start.grabbedPoint = static_cast<int>(nearest - points.begin());
        start.options.tool = Tool::Move;
        auto drag = makeTransformDrag(start);
        drag->click = [&editor, index = start.grabbedPoint, press] {
            editor.selectPoints({&index, 1},
                                press.shift() || press.control() ? SelectMode::Toggle : SelectMode::Replace);
        };
        return drag;
    }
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

std::unique_ptr<Drag> makeDrawDrag(Editor& editor, const Camera& camera, const Pointer& press,
                                   const std::function<void()>& done)
{
    const std::vector<int> hit =
        pointsIn(editor, camera, {press.position.array() - reach, press.position.array() + reach});
    const int count = hit.empty() ? 0 : editedPath(editor)->values.length(Property::Points);
    if (hit.empty() || (hit.front() != 0 && hit.back() != count - 1)) {
        return std::make_unique<DrawDrag>(editor, camera);
    }
    if (hit.back() != count - 1 && count > 2) {
        editor.edit("Close path", [](EditorState& state, const EditContext& context) {
            setValue(state.document, context, {state.selection.active(), Property::Closed}, scalarValue(1));
        });
    }
    done();
    return {};
}

bool insertPointAt(Editor& editor, const Camera& camera, const Vec2& pixel)
{
    constexpr int steps = 200;
    const NodePose* path = editedPath(editor);
    if (!path || !pointsIn(editor, camera, {pixel.array() - reach, pixel.array() + reach}).empty()) {
        return false;
    }
    std::optional<double> parameter;
    double nearest = reach;
    for (const Cubic& cubic : path->shape->cubics()) {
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

} // namespace keyarc
