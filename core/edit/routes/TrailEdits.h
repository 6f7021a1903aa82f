#pragma once

#include "core/edit/keys/Keying.h"
#include "core/view/Camera.h"
#include "core/view/Trail.h"

namespace keyarc {

/// One grip on a trail, as a drag found it.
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
    Affine toWorld;      ///< From the trail's space, at the frame from which it is seen.
    double falloff = 0;  ///< Frames each way over which a key among dense ones takes its neighbours along.
    bool breaks = false; ///< A handle leaves the key's other handle alone.
};

// Each takes a copy of the hold's part to change.

/// Brings the grip to a pixel, or as near as it can go, by the least change and with no new key: a key by its values,
/// a handle by its slopes, and a dot by the handles on either side of it. On a path, those are the path's handles,
/// or the point that the grip stands on. An IK target without keys is moved whole.
/// Returns the pixels left to go. Throws Error if nothing there can be changed.
double reshapeTrail(Document& part, const TrailHold& hold, const Vec2& pixel);

/// Why reshapeTrail() may have fallen short, for the user.
[[nodiscard]] QString shortfallOf(const TrailHold& hold);

/// Moves the grip along the arc, to the place nearest the pixel, and leaves the arc alone. On a route this pins the
/// place; on a chain of joints it reweights their handles. Throws Error where neither can be done.
void slideAlongTrail(Document& part, const TrailHold& hold, const Vec2& pixel);

} // namespace keyarc
