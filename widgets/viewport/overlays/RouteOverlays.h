#pragma once

#include "widgets/viewport/Trails.h"

#include <QPainter>

namespace keyarc::overlays {

/// A dot a frame and a diamond a key, on a line that runs from blue where it is slowest to red where it is fastest.
void paintTrails(QPainter& painter, const SceneEditor& editor, const Camera& camera, const Trails& trails,
                 const std::optional<Trails::Hit>& hovered, NodeId eye);

/// The path's points, and the handles of those that are selected.
void paintPathPoints(QPainter& painter, const Camera& camera, const NodePose& path, std::span<const int> selected);

/// Marks where a rider must flip and, with `frames`, which way is up all along its route.
void paintRouteFrames(QPainter& painter, const Camera& camera, const PathState& pathState, bool frames);

} // namespace keyarc::overlays
