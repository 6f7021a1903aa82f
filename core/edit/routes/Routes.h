#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/rig/Baking.h"

namespace keyarc {

// These change one clip, and leave the others playing as they did. Each throws Error if the node cannot be changed.

/// Puts the node on the path, facing along it, and takes it from end to end over the clip.
/// Its position and rotation are cleared, keys too.
void attachToPath(Document& document, const EditContext& context, NodeId node, NodeId path);
/// Ends every effect of a route or an aim, and leaves the node as it stands at the context's frame.
void detachFromRoute(Document& document, const EditContext& context, NodeId node);

/// Faces along the route, in the way that suits a 2D or a 3D scene.
void faceAlongRoute(Document& document, int clip, NodeId node);
void aimAt(Document& document, int clip, NodeId node, NodeId target);
/// The steepest bank of a node along its route, and its frame.
struct Lean {
    double degrees = 0;
    double frame = 0;
};

/// Banks the node into turns, with its bank gravity set so that the steepest lean is about 25° to 50°.
Lean bankIntoTurns(Document& document, int clip, NodeId node);

/// If `chosen` is the forward or the up axis and the two are now parallel, changes the other one.
void keepAxesApart(Document& document, const EditContext& context, const Address& chosen);

/// Replaces the node's route and aim with plain keys.
RouteError bakeRoute(Document& document, int clip, NodeId node, const BakeSettings& settings, Progress& progress);

/// Replaces the node's position keys with a new path, which is the document's last node, and a progress curve.
RouteError keysToPath(Document& document, const EditContext& context, NodeId node, Progress& progress);

/// The factor from stored progress, a fraction of the route, to displayed progress: the route's length, or else 1.
[[nodiscard]] double shownRouteLength(const NodePose& node);

} // namespace keyarc
