#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

[[nodiscard]] bool isConstrained(const PropertyValues& values);
/// Applies a placed node's position, rotation and aim constraints, in that order. Their targets must be placed.
void constrain(const Pose& pose, NodePose& node);

/// Each changes `rigging` by this share of the way to a place, or to a Pose::worldTurn().
void moveToward(const Pose& pose, const NodePose& node, Rigging& rigging, const Vec3& place, double share);
void turnToward(const Pose& pose, const NodePose& node, Rigging& rigging, const Quat& turn, double share);

/// A property that holds a turn as XYZ angles.
[[nodiscard]] Quat offsetOf(const PropertyValues& values, Property offset);

} // namespace keyarc
