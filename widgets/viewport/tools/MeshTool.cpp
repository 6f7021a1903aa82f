#include "core/eval/art/MeshWarp.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/OperationDrag.h"
#include "widgets/viewport/tools/ViewportTool.h"

#include <QPainter>

namespace keyarc {
namespace {

/// The mesh of the active picture, in the view's pixels.
std::optional<MeshWarp> meshInView(const ToolView& view)
{
    const Node* node = view.editor.document().find(view.editor.selection().active());
    if (!node || !node->image || !view.editor.document().isEditable(node->id) || node->geometry()->indices.empty()) {
        return {};
    }
    return MeshWarp(surfaceOf(view.editor.pose(), view.editor.pose().of(node->id)),
                    pixelView(view.camera.worldToClip(), view.camera.size));
}

/// -1 if none is within reach.
int vertexNear(const MeshWarp& mesh, const Vec2& pixel)
{
    constexpr double reach = 7;
    int nearest = -1;
    return (mesh.vertices().colwise() - pixel).colwise().norm().minCoeff(&nearest) <= reach ? nearest : -1;
}

/// In the mesh's own space. Where the mesh is bent, a few steps find it.
Vec2 pointUnder(const MeshWarp& mesh, const Vec2& pixel)
{
    const Mat2 toMesh = mesh.fit().linear().inverse();
    Eigen::Index nearest = 0;
    (mesh.vertices().colwise() - pixel).colwise().norm().minCoeff(&nearest);
    Vec2 point = mesh.mesh().point(nearest);
    for (int step = 0; step < 12; ++step) {
        point += 0.7 * toMesh * (pixel - mesh(point));
    }
    return point;
}

QVariant pointArgument(const Vec2& point)
{
    return numberList(Vec3(point.x(), point.y(), 0));
}

class VertexDrag : public OperationDrag {
public:
    VertexDrag(const ToolPress& press, const MeshWarp& mesh, int vertex)
        : OperationDrag(press.editor)
        , m_vertex(vertex)
        , m_toMesh(Eigen::Translation2d(mesh.mesh().point(vertex)) * mesh.fit().linear().inverse()
                   * Eigen::Translation2d(-press.pointer.position))
    {
    }

    void move(const Pointer& pointer) override
    {
        show("mesh.moveVertex", {{"vertex", m_vertex}, {"point", pointArgument(m_toMesh * pointer.position)}});
    }

private:
    int m_vertex;
    Affine2 m_toMesh;
};

std::unique_ptr<Drag> vertexDragAt(const ToolPress& press)
{
    const std::optional<MeshWarp> mesh = meshInView(press);
    const int vertex = mesh ? vertexNear(*mesh, press.pointer.position) : -1;
    if (mesh && vertex >= 0 && !press.pointer.control()) {
        return std::make_unique<VertexDrag>(press, *mesh, vertex);
    }
    if (vertex >= 0) {
        press.editor.perform("mesh.removeVertex", {{"vertex", vertex}});
    } else if (mesh && press.pointer.control()) {
        press.editor.perform("mesh.addVertex", {{"point", pointArgument(pointUnder(*mesh, press.pointer.position))}});
    } else {
        auto drag = press.navigate();
        drag->click = press.pick;
        return drag;
    }
    return {};
}

void paintPictureMesh(QPainter& painter, const ToolView& view)
{
    const std::optional<MeshWarp> mesh = meshInView(view);
    if (!mesh) {
        return;
    }
    std::array<QList<QLineF>, 2> edges; // Inner, and on the rim.
    const std::vector<std::uint32_t>& indices = mesh->mesh().indices();
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        const std::uint32_t from = indices[corner];
        const std::uint32_t to = indices[corner - corner % 3 + (corner + 1) % 3];
        if (const bool rim = mesh->mesh().isRim(from, to); rim || from < to) {
            edges[int(rim)] << QLineF(toPoint(mesh->vertices().col(from)), toPoint(mesh->vertices().col(to)));
        }
    }
    for (const bool rim : {false, true}) {
        for (const QPen& pen : {QPen(colors::faded(colors::rim, 0.5), rim ? 3 : 2),
                                QPen(rim ? colors::selected : colors::cage, rim ? 1.4 : 0.9)}) {
            painter.setPen(pen);
            painter.drawLines(edges[int(rim)]);
        }
    }
    painter.setPen(QPen(colors::rim, 1));
    painter.setBrush(colors::text);
    for (const Vec2 vertex : mesh->vertices().colwise()) {
        painter.drawEllipse(toPoint(vertex), 2.6, 2.6);
    }
}

} // namespace

constexpr ViewportTool meshTool{
    .id = "tool.mesh",
    .label = "Edit Picture Mesh",
    .key = "Shift+H",
    .menu = "Deform",
    .group = 5,
    .help = "See the mesh that the selected picture bends by, and move, add or remove its vertices",

    .press = vertexDragAt,
    .hint =
        [](const SceneEditor&) {
            return QString("Click a picture   ·   Drag a vertex   ·   Ctrl+click: add a vertex, or remove one   ·   "
                           "Enter or Esc: finish");
        },
    .paint = paintPictureMesh,
    .picksPoints = false,
    .picksTrails = false,
    .picksGhosts = false,
    .onBar = false};

} // namespace keyarc
