#pragma once

#include "core/view/picking/LimitArcs.h"

#include <QPainter>

namespace keyarc::overlays {

/// Paints each IK chain's line to its pole, the gap to a target that is not reached, foot plants and pinned joints.
void paintRigs(QPainter& painter, const Pose& pose, const Camera& camera);
/// A fan for each limited angle, with a handle at each end.
void paintLimits(QPainter& painter, std::span<const LimitArc> arcs, const Camera& camera);
void paintBrush(QPainter& painter, const Vec2& centre, double radius);

} // namespace keyarc::overlays
