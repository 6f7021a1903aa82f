#pragma once

#include "core/view/Markers.h"

namespace keyarc {

/// Every node under the pixel, the best first: markers, which show through, and then surfaces from the front.
/// Locked nodes are passed over.
[[nodiscard]] std::vector<NodeId> nodesAt(const Pose& pose, const Camera& camera, const Vec2& pixel);

/// The nearest point under the pixel of any surface or, if some are given, of those.
[[nodiscard]] std::optional<Vec3> surfacePointAt(const Pose& pose, const Camera& camera, const Vec2& pixel,
                                                 std::span<const NodeId> only = {});
/// Half-way between where the ray enters the nearest unlocked surface and where it leaves it.
[[nodiscard]] std::optional<Vec3> middleOfSolidAt(const Pose& pose, const Ray& ray);

/// The unlocked nodes whose surface touches the box, or whose marker's origin lies in it.
[[nodiscard]] std::vector<NodeId> nodesIn(const Pose& pose, const Camera& camera, const Box2& pixels);

} // namespace keyarc
