#pragma once

#include "core/edit/keys/Keying.h"
#include "core/view/Camera.h"
#include "core/view/Trail.h"

namespace keyarc {

/// The state of a drag on one grip of a trail, captured when the drag began.
struct TrailHold {
    TrailHold(const Document& document, const EditContext& context, NodeId traced, TrailSpace seenIn,
              const TrailGrip& held, const Camera& view);

    Document part; ///< A trailExcerpt().
    std::vector<ChannelId> drivers;
    NodeId target = noNode; ///< As in TrailDrivers.
    NodeId node;
    TrailSpace space;
    TrailGrip grip;
    Camera camera;
    /// Where the grip is in a flight, the excerpt with its physics, and what `toWorld` is for that.
    std::optional<Document> flown;
    Affine seenToWorld = Affine::Identity();
    Affine toWorld;      ///< From the trail's space to world space, at the current frame.
    double falloff = 0;  ///< Frames each way over which dense keys move with the dragged key.
    bool breaks = false; ///< Dragging a handle leaves the key's other handle alone.
};

// In the functions below, `part` is a copy of the hold's excerpt, which they change.

/// Brings the grip to a pixel, or as near as it can go, by the least change and with no new key. A key changes its
/// values, a handle its slopes, and a dot the handles on either side of it. On a path, it is the path's handles that
/// change, or the path point under the grip. An IK target without keys is moved for the whole clip.
///
/// It solves by Levenberg-Marquardt with numeric derivatives, so one method serves keys, handles, chains and paths in
/// any space. Returns the distance left, in pixels. Throws Error if nothing there can be changed.
double reshapeTrail(Document& part, const TrailHold& hold, const Vec2& pixel);

/// Why reshapeTrail() may have fallen short, for the user.
[[nodiscard]] QString shortfallOf(const TrailHold& hold);

/// Moves the grip along the trail to the point nearest the pixel, changing the timing but not the shape. On a route
/// this adds an anchor; on a chain of joints it reweights their handles. Throws Error where neither can be done.
void slideAlongTrail(Document& part, const TrailHold& hold, const Vec2& pixel);

} // namespace keyarc
