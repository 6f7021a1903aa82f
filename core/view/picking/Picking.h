#pragma once

#include "core/view/ghosts/Ghosts.h"
#include "core/view/picking/Markers.h"

namespace keyarc {

/// Every node under the pixel, the best first: markers, which show through surfaces, and then surfaces from front to
/// back. Locked nodes are skipped.
[[nodiscard]] std::vector<NodeId> nodesAt(const Pose& pose, const Camera& camera, const Vec2& pixel);

/// The nearest world-space point under the pixel on any surface or, if `only` is not empty, on those nodes.
[[nodiscard]] std::optional<Vec3> surfacePointAt(const Pose& pose, const Camera& camera, const Vec2& pixel,
                                                 std::span<const NodeId> only = {});
/// Half-way between where the ray enters the nearest unlocked surface and where it leaves it.
[[nodiscard]] std::optional<Vec3> middleOfSolidAt(const Pose& pose, const Ray& ray);

/// The unlocked nodes whose surface touches the box, or whose marker's origin lies in it.
[[nodiscard]] std::vector<NodeId> nodesIn(const Pose& pose, const Camera& camera, const Box2& pixels);

struct GhostHit {
    int ghost = 0; ///< An index into those given.
    NodeId node = noNode;
    Vec3 point; ///< In world space, in the ghost's pose.

    bool operator==(const GhostHit& other) const { return ghost == other.ghost && node == other.node; }
};

/// The ghost under the pixel, preferring the nearest in time. Ghosts are hidden by the present pose of any ghosted
/// node, and by any surface in front of them. `markers` says whether bones and empties are shown.
[[nodiscard]] std::optional<GhostHit> ghostAt(std::span<const Ghost> ghosts, const Pose& now, const Camera& camera,
                                              const Vec2& pixel, bool markers);

} // namespace keyarc
