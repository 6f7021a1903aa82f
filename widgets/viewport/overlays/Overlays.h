#pragma once

#include "core/ops/SceneEditor.h"
#include "core/view/ghosts/Ghosts.h"
#include "core/view/picking/Gizmo.h"

#include <QPainter>

/// What is painted over the rendered scene.
namespace keyarc::overlays {

/// Bones, empties, cameras and lights, but for the node `except`.
void paintMarkers(QPainter& painter, const Pose& pose, const Camera& camera, const Selection& selection,
                  const std::set<NodeId>& rightLimbs, const NodePose* except);
void paintGhostMarkers(QPainter& painter, const Ghost& ghost, NodeId except);
/// The ghost's frame, over one of its nodes.
void paintGhostLabel(QPainter& painter, const Ghost& ghost, NodeId node, const Clip& clip);
/// The corners of each selected surface's box.
void paintSelection(QPainter& painter, const Pose& pose, const Camera& camera, const Selection& selection);
void paintGizmo(QPainter& painter, const Gizmo& gizmo, std::optional<AxisLock> hovered);
[[nodiscard]] bool hasTip(const GizmoHandle& handle);
/// The heads of its arrows and levers, which go over trails. Those that move a pivot are round.
void paintGizmoTips(QPainter& painter, const Gizmo& gizmo, std::optional<AxisLock> hovered, bool pivot);
/// Dims what lies outside a camera's picture.
void paintFrame(QPainter& painter, const Box2& frame, const Vec2& size);
/// Text on a plate, so that it reads over any scene. It wraps, and the room that it took is returned.
QRectF paintCaption(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text,
                    const QColor& color);

} // namespace keyarc::overlays
