#pragma once

#include "core/geometry/Route.h"
#include "core/scene/Document.h"

namespace keyarc {

// A node's timing along its route is its progress curve. An anchor is a key on that curve which ties one place on the
// route to one frame.

/// The path that the node follows, as it lies at this frame, or else its own trajectory.
[[nodiscard]] std::shared_ptr<const Route> routeOf(const Document& document, int clip, NodeId node, double frame);
/// The same on any frame, for a caller that asks for many.
[[nodiscard]] std::function<std::shared_ptr<const Route>(double)> routesOf(const Document& document, int clip,
                                                                           NodeId node);
[[nodiscard]] bool followsPath(const Document& document, int clip, NodeId node);

/// Replaces the node's timing with one constant speed. Throws Error if the node has no route.
void setConstantSpeed(Document& document, int clip, NodeId node);
/// Gives a node that has no progress curve one that keeps its motion, within `tolerance` times Trajectory::size().
/// Returns the error in units; throws Error if the node has no route.
double separateTiming(Document& document, int clip, NodeId node, double tolerance = 2e-4);
/// Removes the progress curve, so a node on its own trajectory gets back the timing of its position keys.
void removeRetiming(Document& document, int clip, NodeId node);

/// Anchors each progress value to its frame. Other anchors and the end keys stay, and the keys between them are
/// retimed. Throws Error if one anchor would pass another.
void anchorPlaces(Document& document, int clip, NodeId node, const std::map<double, double>& framesByProgress);
/// anchorPlaces() for the places of position keys.
void anchorKeys(Document& document, int clip, NodeId node, const std::map<double, double>& framesByKey);

} // namespace keyarc
