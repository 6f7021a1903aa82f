#pragma once

#include "core/ops/SceneEditor.h"
#include "core/view/ghosts/Ghosts.h"
#include "core/view/picking/Gizmo.h"
#include "widgets/viewport/overlays/MarkerLayer.h"

#include <QPainter>

/// What is painted over the rendered scene.
namespace keyarc::overlays {

/// The part of a world-space line that is in front of the camera.
void paintLink(QPainter& painter, const Camera& camera, const Vec3& from, const Vec3& to, const QPen& pen);
/// Paints bones, empties, cameras and lights, leaving out the node `except`.
void paintMarkers(QPainter& painter, MarkerLayer& layer, const Pose& pose, const Camera& camera,
                  const Selection& selection, const std::set<NodeId>& rightLimbs, const NodePose* except);
void paintGhostMarkers(QPainter& painter, const Ghost& ghost, NodeId except);
/// Paints the ghost's frame number over one of its nodes.
void paintGhostLabel(QPainter& painter, const Ghost& ghost, NodeId node, const Clip& clip);
/// The corners of each selected surface's box.
void paintSelection(QPainter& painter, const Pose& pose, const Camera& camera, const Selection& selection);
void paintGizmo(QPainter& painter, const Gizmo& gizmo, std::optional<AxisLock> hovered);
[[nodiscard]] bool hasTip(const GizmoHandle& handle);
/// Paints the heads of the gizmo's arrows and levers, which go over trails. They are round when moving a `pivot`.
void paintGizmoTips(QPainter& painter, const Gizmo& gizmo, std::optional<AxisLock> hovered, bool pivot);
/// Dims what lies outside a camera's picture.
void paintFrame(QPainter& painter, const Box2& frame, const Vec2& size);
/// Paints wrapped text on a backing plate, so that it is legible over any scene. Returns the rectangle used.
QRectF paintCaption(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text,
                    const QColor& color);

} // namespace keyarc::overlays
