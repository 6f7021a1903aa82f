#pragma once

#include "widgets/viewport/Trails.h"

#include <QPainter>

namespace keyarc::overlays {

/// Paints a dot for each frame and a diamond for each key, on a line coloured from blue (slowest) to red (fastest).
void paintTrails(QPainter& painter, const SceneEditor& editor, const Camera& camera, const Trails& trails,
                 const std::optional<Trails::Hit>& hovered, NodeId eye);

/// The path's points, and the handles of those that are selected.
void paintPathPoints(QPainter& painter, const Camera& camera, const NodePose& path, std::span<const int> selected);

/// Marks where a node that follows the path must flip. With `frames`, also draws the up and side axes along the route.
void paintRouteFrames(QPainter& painter, const Camera& camera, const PathState& pathState, bool frames);

} // namespace keyarc::overlays
