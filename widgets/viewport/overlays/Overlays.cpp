#include "widgets/viewport/overlays/Overlays.h"

#include "core/base/Numbers.h"
#include "core/eval/art/Figures.h"
#include "core/eval/surface/Surface.h"
#include "core/view/picking/Markers.h"
#include "widgets/controls/Colors.h"
#include "widgets/render/Picture.h"

#include <QPainterPath>
#include <QSet>
#include <ranges>

namespace keyarc::overlays {
namespace {

constexpr QColor outline(0x10, 0x11, 0x14, 170);
/// The colour of right-side controls, so that the two legs' controls can be told apart from the side.
constexpr QColor rightRig(0xf5, 0x8c, 0xbe);

QPolygonF toPolygon(std::span<const Vec2> points)
{
    QPolygonF polygon;
    std::ranges::transform(points, std::back_inserter(polygon), toPoint);
    return polygon;
}

/// Labels the cameras with their names if there are several.
void nameCameras(QPainter& painter, const Pose& pose, std::span<const Marker> markers, const NodePose* except,
                 const QColor& color)
{
    const auto isCamera = [](const Marker& marker) { return marker.node->node->type == NodeType::Camera; };
    const auto count = std::ranges::count_if(markers, isCamera);
    for (const Marker& marker : count > 1 && count <= 12 ? markers : std::span<const Marker>()) {
        if (isCamera(marker) && marker.node != except) {
            const bool films = marker.node == pose.camera();
            painter.setPen(films ? colors::recording.lighter(130) : color);
            painter.drawText(toPoint(marker.origin + Vec2(8, -8)),
                             (films ? "● " : "") + marker.node->node->name.left(40));
        }
    }
}

QColor colorOf(const GizmoHandle& handle, std::optional<AxisLock> hovered)
{
    if (handle.constraint == hovered) {
        return {0xff, 0xee, 0x70};
    }
    return handle.constraint.kind == AxisLock::Free ? colors::text
                                                    : colors::fromSrgb(axisTints[handle.constraint.axis]);
}

/// In the surface's own space.
Box3 boxOfVertices(const Surface& surface)
{
    return !surface.mesh || surface.positions().cols() == 0
        ? Box3()
        : Box3(surface.positions().rowwise().minCoeff().cast<double>(),
               surface.positions().rowwise().maxCoeff().cast<double>());
}

/// Of all that shows below it, in its own space.
Box3 boxOfGroup(const Pose& pose, const NodePose& group)
{
    const Affine toGroup = withDepth(group.world).inverse();
    Box3 box;
    for (const NodeId id :
         toGroup.matrix().allFinite() ? pose.document->branches({&group.node->id, 1}) : std::vector<NodeId>()) {
        const NodePose& node = pose.of(id);
        const Surface surface = node.isShown() && node.matte == group.matte ? surfaceOf(pose, node) : Surface();
        if (const Box3 own = boxOfVertices(surface); !own.isEmpty()) {
            box.extend(own.transformed(toGroup * surface.toWorld));
        }
    }
    return box;
}

QColor selectionColor(const Selection& selection, NodeId id)
{
    return id == selection.active() ? colors::selected : colors::selected.darker(125);
}

} // namespace

void paintLink(QPainter& painter, const Camera& camera, const Vec3& from, const Vec3& to, const QPen& pen)
{
    if (const auto line = camera.project(from, to)) {
        painter.setPen(pen);
        painter.drawLine(toPoint((*line)[0]), toPoint((*line)[1]));
    }
}

void paintMarkers(QPainter& painter, MarkerLayer& layer, const Pose& pose, const Camera& camera,
                  const Selection& selection, const std::set<NodeId>& rightLimbs, const NodePose* except)
{
    const QColor plain =
        pose.scene.vector(Property::Background).mean() > 0.6 ? QColor(0x48, 0x52, 0x66) : QColor(0xc8, 0xd2, 0xe4);
    const QSet<NodeId> selected(selection.nodes.begin(), selection.nodes.end());
    const std::vector<Marker> markers = markersOf(pose, camera);
    std::vector<ColoredMarker> colored;
    for (const bool onTop : {false, true}) {
        for (const Marker& marker : markers) {
            const Node& node = *marker.node->node;
            if (marker.node != except && selected.contains(node.id) == onTop) {
                const double opacity = node.values.flag(Property::Locked) || marker.blend == 0 ? 0.35 : 0.85;
                const QColor rig = rightLimbs.contains(node.id) ? rightRig : colors::rig;
                const QColor own = node.type == NodeType::Path ? colors::animated
                    : node.type == NodeType::Lattice           ? colors::faded(colors::cage, 0.6)
                                                               : (marker.blend ? rig : plain);
                colored.push_back(
                    {marker, onTop ? selectionColor(selection, node.id) : colors::faded(own, opacity), onTop});
            }
        }
    }
    layer.paint(painter, colored);
    nameCameras(painter, pose, markers, except, plain);
}

void paintGhostMarkers(QPainter& painter, const Ghost& ghost, NodeId except)
{
    const QColor color =
        colors::faded(colors::fromSrgb(ghost.future ? futureTint : pastTint), std::min(1.0, 1.6 * ghost.opacity));
    for (const Marker& marker : markersOf(ghost)) {
        if (marker.node->node->id != except) {
            paintMarker(painter, {marker, color});
        }
    }
}

void paintGhostLabel(QPainter& painter, const Ghost& ghost, NodeId node, const Clip& clip)
{
    const int index = ghost.pose.document->indexOf(node);
    const Surface& surface = ghost.surfaces.at(index);
    const Eigen::Matrix3Xd points =
        surface.mesh ? surface.worldPositions() : Eigen::Matrix3Xd(ghost.pose.nodes[index].origin());
    Box2 box;
    for (const auto& point : points.colwise()) {
        if (const auto pixel = ghost.camera.project(point)) {
            box.extend(*pixel);
        }
    }
    const QColor color = colors::fromSrgb(ghost.future ? futureTint : pastTint).lighter(115);
    const QRectF seen = QRectF(toPoint(box.min()), toPoint(box.max())).marginsAdded({3, 3, 3, 3});
    painter.setPen(QPen(colors::faded(color, 0.8), 1, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(seen);
    paintCaption(painter, QRectF(seen.center().x() - 150, std::max(seen.top() - 24, 6.0), 300, 20),
                 Qt::AlignHCenter | Qt::AlignTop,
                 "Frame " + formatNumber(ghost.pose.frame, 2)
                     + (clip.ghosts.contains(ghost.pose.frame) ? ", custom" : ""),
                 color);
}

void paintSelection(QPainter& painter, const Pose& pose, const Camera& camera, const Selection& selection)
{
    for (const NodeId id : selection.nodes) {
        const NodePose& node = pose.of(id);
        // A node whose points are shown for editing needs no selection box.
        const bool pointed =
            (hasPoints(node.node->type) && node.values.flag(Property::EditsPoints)) || hasControlGrid(node.node->type);
        const bool edited =
            id == selection.active() && (pointed || selection.shape >= 0) && pose.document->isEditable(id);
        const bool groups = infoOf(node.node->type).groups;
        const Surface surface =
            node.hidden || edited || groups ? Surface{.toWorld = node.world} : surfaceOf(pose, node);
        const Box3 box = groups && !node.hidden ? boxOfGroup(pose, node) : boxOfVertices(surface);
        if (box.isEmpty()) {
            continue;
        }
        const auto corner = [&](int index) {
            return Vec3(surface.toWorld * box.corner(static_cast<Box3::CornerType>(index)));
        };
        const bool flat = groups ? box.sizes().z() == 0 : infoOf(node.node->type).flat && surface.isPlanar();
        painter.setPen(QPen(selectionColor(selection, id), 1.4));
        for (int index = 0; index < (flat ? 4 : 8); ++index) {
            for (const int neighbour : {index ^ 1, index ^ 2, index ^ 4}) {
                if (const auto line = camera.project(
                        corner(index), corner(index) + (flat ? 0.5 : 0.2) * (corner(neighbour) - corner(index)))) {
                    painter.drawLine(toPoint((*line)[0]), toPoint((*line)[1]));
                }
            }
        }
    }
}

void paintGizmo(QPainter& painter, const Gizmo& gizmo, std::optional<AxisLock> hovered)
{
    for (const GizmoHandle& handle : gizmo.handles()) {
        const bool free = handle.constraint.kind == AxisLock::Free;
        const QColor color = colorOf(handle, hovered);
        const QPolygonF points = toPolygon(handle.points);
        const Vec2 tip = handle.points.back();
        if (handle.shape == GizmoHandle::Patch || handle.shape == GizmoHandle::Dot) {
            painter.setPen(QPen(color, 1.4));
            painter.setBrush(colors::faded(color, 0.3));
            free ? painter.drawEllipse(toPoint(tip), 7, 7) : painter.drawPolygon(points);
            continue;
        }
        for (const QPen& pen : {QPen(colors::faded(outline, 0.6), 4), QPen(color, free ? 1.4 : 2.2)}) {
            painter.setPen(pen);
            painter.drawPolyline(points);
        }
    }
}

bool hasTip(const GizmoHandle& handle)
{
    return handle.shape == GizmoHandle::Arrow || handle.shape == GizmoHandle::Lever;
}

void paintGizmoTips(QPainter& painter, const Gizmo& gizmo, std::optional<AxisLock> hovered, bool pivot)
{
    for (const GizmoHandle& handle : gizmo.handles() | std::views::filter(hasTip)) {
        const QColor color = colorOf(handle, hovered);
        const Vec2 tip = handle.points.back();
        const Vec2 along = (tip - handle.points.front()).normalized();
        const Vec2 across(-along.y(), along.x());
        painter.setPen(QPen(outline, 1));
        painter.setBrush(color);
        if (handle.shape == GizmoHandle::Lever) {
            painter.drawRect(QRectF(toPoint(tip - Vec2(5, 5)), QSizeF(10, 10)));
        } else if (pivot) {
            painter.drawEllipse(toPoint(tip), 5, 5);
        } else {
            painter.drawPolygon(toPolygon(
                std::array<Vec2, 3>{tip + 6 * along, tip - 9 * along + 5.5 * across, tip - 9 * along - 5.5 * across}));
        }
        painter.setPen(color);
        painter.drawText(QRectF(toPoint(tip + 15 * along - Vec2(8, 8)), QSizeF(16, 16)), Qt::AlignCenter,
                         QChar('X' + handle.constraint.axis));
    }
}

void paintFrame(QPainter& painter, const Box2& frame, const Vec2& size)
{
    const QRectF picture(toPoint(frame.min()), toPoint(frame.max()));
    QPainterPath outside;
    outside.addRect(QRectF(QPointF(), toPoint(size)).united(picture));
    outside.addRect(picture);
    painter.fillPath(outside, QColor(0, 0, 0, 130));
    painter.setPen(QPen(colors::dimText, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(picture);
}

QRectF paintCaption(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text,
                    const QColor& color)
{
    const int flags = static_cast<int>(alignment) | Qt::TextWordWrap;
    const QRectF box = painter.boundingRect(area, flags, text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors::faded(colors::well, 0.85));
    painter.drawRoundedRect(box.marginsAdded({7, 3, 7, 3}), 4, 4);
    painter.setPen(color);
    painter.drawText(area, flags | Qt::TextDontClip, text);
    return box;
}

} // namespace keyarc::overlays
