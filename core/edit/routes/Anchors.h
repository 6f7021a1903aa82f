#pragma once

#include "core/geometry/Route.h"
#include "core/scene/Document.h"

namespace keyarc {

// A node's timing along its route is its progress curve. A pin is a key on it that holds one place to one frame.

/// The path that the node follows, as it lies at this frame, or else its own trajectory.
[[nodiscard]] std::shared_ptr<const Route> routeOf(const Document& document, int clip, NodeId node, double frame);
[[nodiscard]] bool followsPath(const Document& document, int clip, NodeId node);

/// One even pace, in place of any timing that it had. Throws Error if the node has no route.
void setConstantSpeed(Document& document, int clip, NodeId node);
/// Gives a node that has none a progress curve that keeps its motion, to a share of the route's length. Returns the
/// error in units; throws Error as above.
double separateTiming(Document& document, int clip, NodeId node, double tolerance = 2e-4);
/// A node on its own route gets back the timing of its keys.
void removeRetiming(Document& document, int clip, NodeId node);

/// Brings each progress to its frame. Other pins and the ends stay, and the keys between them rove.
/// Throws Error if one pin would pass another.
void anchorPlaces(Document& document, int clip, NodeId node, const std::map<double, double>& framesByProgress);
/// anchorPlaces() for the places of position keys.
void anchorKeys(Document& document, int clip, NodeId node, const std::map<double, double>& framesByKey);

/// The frame nearest `near` at which a curve has this value, between its end keys.
[[nodiscard]] std::optional<double> frameOfValue(const Curve& curve, double value, double near);

} // namespace keyarc
