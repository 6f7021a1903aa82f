#include "core/eval/art/Figures.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/OperationDrag.h"
#include "widgets/viewport/tools/ViewportTool.h"

#include <QPainter>

namespace keyarc {
namespace {

/// The active shape, if it can be edited.
const NodePose* gradedShape(const SceneEditor& editor)
{
    const Node* node = editor.document().find(editor.selection().active());
    return node && infoOf(node->type).figure && editor.document().isEditable(node->id) ? &editor.pose().of(node->id)
                                                                                       : nullptr;
}

/// The plane that a shape's gradients lie in, as a camera sees it.
struct GradientPlane {
    GradientPlane(const NodePose& shape, const Camera& view)
        : toWorld(withDepth(shape.world * meshToNode(shape.node->type, shape.values)))
        , camera(view)
    {
        const Vec2 scale = figureToMesh(shape.node->type, shape.values).linear().diagonal();
        toWorld.scale(Vec3(scale.x(), scale.y(), 1));
    }

    [[nodiscard]] Vec2 pixelOf(const Vec2& point) const
    {
        return camera.project(toWorld * Vec3(point.x(), point.y(), 0)).value_or(Vec2::Constant(-1e6));
    }

    [[nodiscard]] Vec2 pointAt(const Vec2& pixel) const
    {
        const Ray ray = camera.rayThrough(pixel);
        const Vec3 normal = toWorld.linear().col(0).cross(toWorld.linear().col(1)).normalized();
        return (toWorld.inverse() * ray.at(hitPlane(ray, toWorld.translation(), normal).value_or(0))).head<2>();
    }

    Affine toWorld;
    Camera camera;
};

class GradientDrag : public OperationDrag {
public:
    /// Moves one of `ends`, of one of shapeBrushes.
    GradientDrag(SceneEditor& editor, GradientPlane plane, int which, const std::array<Vec2, 2>& ends, int moved)
        : OperationDrag(editor)
        , m_plane(std::move(plane))
        , m_which(which)
        , m_ends(ends)
        , m_moved(moved)
    {
    }

    void move(const Pointer& pointer) override
    {
        const Vec2 fixed = m_plane.pixelOf(m_ends[1 - m_moved]);
        Vec2 along = pointer.position - fixed;
        if (pointer.control()) {
            const double step = std::numbers::pi / 12;
            along =
                Eigen::Rotation2Dd(step * std::round(std::atan2(along.y(), along.x()) / step)) * Vec2(along.norm(), 0);
        }
        m_ends[m_moved] = m_plane.pointAt(fixed + along);
        const auto listOf = [](const Vec2& point) { return numberList(Vec3(point.x(), point.y(), 0)); };
        show("gradient.place",
             {{"start", listOf(m_ends[0])}, {"end", listOf(m_ends[1])}, {"of", m_which == 0 ? "fill" : "stroke"}});
    }

    [[nodiscard]] QString hint() const override { return "Ctrl: in steps of 15°   ·   Esc: cancel"; }

private:
    GradientPlane m_plane;
    int m_which;
    std::array<Vec2, 2> m_ends;
    int m_moved;
};

std::unique_ptr<Drag> gradientDragAt(const ToolPress& press)
{
    constexpr double reach = 9; // Pixels.
    const NodePose* shape = gradedShape(press.editor);
    if (!shape) {
        press.pick();
        return {};
    }
    const GradientPlane plane(*shape, press.camera);
    for (int which = 0; which < 2; ++which) {
        const Brush brush = brushOf(shape->values, shapeBrushes[which]);
        const std::array ends{brush.start, brush.end};
        for (const int end : {1, 0}) {
            if (brush.gradient != GradientKind::None
                && (plane.pixelOf(ends[end]) - press.pointer.position).norm() < reach) {
                return std::make_unique<GradientDrag>(press.editor, plane, which, ends, end);
            }
        }
    }
    const bool stroke =
        shape->values.flag(Property::StrokeWidth) && (press.pointer.shift() || !shape->values.flag(Property::Filled));
    const Vec2 start = plane.pointAt(press.pointer.position);
    auto drag = std::make_unique<GradientDrag>(press.editor, plane, int(stroke), std::array{start, start}, 1);
    drag->click = press.pick;
    return drag;
}

void paintGradientLines(QPainter& painter, const ToolView& view)
{
    const NodePose* shape = gradedShape(view.editor);
    for (const BrushProperties& which : shape ? shapeBrushes : std::span<const BrushProperties>()) {
        const Brush brush = brushOf(shape->values, which);
        if (brush.gradient == GradientKind::None) {
            continue;
        }
        const GradientPlane plane(*shape, view.camera);
        const QLineF line(toPoint(plane.pixelOf(brush.start)), toPoint(plane.pixelOf(brush.end)));
        for (const QPen& pen : {QPen(colors::rim, 3.5), QPen(Qt::white, 1.5)}) {
            painter.setPen(pen);
            painter.drawLine(line);
        }
        for (const int end : {0, 1}) {
            painter.setBrush(colors::fromSrgb((end == 0 ? brush.stops.front() : brush.stops.back()).color));
            for (const QPen& pen : {QPen(colors::rim, 3.5), QPen(Qt::white, 1.5)}) {
                painter.setPen(pen);
                painter.drawEllipse(line.pointAt(end), 6, 6);
            }
        }
    }
}

} // namespace

constexpr ViewportTool gradientTool{.id = "tool.gradient",
                                    .label = "Gradient",
                                    .key = "Shift+O",
                                    .help = "Drag a gradient across the selected shape, or move its ends",
                                    .press = gradientDragAt,
                                    .hint =
                                        [](const SceneEditor&) {
                                            return QString("Drag: lay the fill’s gradient, or move an end   ·   "
                                                           "Shift+drag: the stroke’s   ·   Enter or Esc: finish");
                                        },
                                    .paint = paintGradientLines,
                                    .picksPoints = false,
                                    .picksTrails = false,
                                    .picksGhosts = false,
                                    .onBar = false};

} // namespace keyarc
