#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

namespace keyarc {

/// The largest rotation error that a conversion may make, in degrees. Keys are added only to stay within it.
constexpr double conversionTolerance = 0.01;

/// Changes a node's rotation mode (an EulerOrder, quaternionMode or axisAngleMode), keeping its motion in every clip.
/// Its layers, offsets and noise become plain keys. Returns the worst error in degrees; throws Error if one of its
/// rotation channels is locked or muted.
double setRotationMode(Document& document, NodeId node, int mode);

/// As setRotationMode(), but with plain keys on the old keys' frames alone, so the motion between poses may change.
/// Returns the largest such change, in degrees.
double convertKeyedPoses(Document& document, NodeId node, int mode);

/// The unlocked joints in quaternion mode.
[[nodiscard]] std::vector<NodeId> quaternionJoints(const Document& document);

/// Moves each joint's own position and rotation into its rest matrix, and rewrites its motion in every clip as Euler
/// curves from there, in the order that stays clearest of gimbal lock. Returns the worst error in degrees.
double convertJointsToEuler(Document& document, std::span<const NodeId> joints, Progress& progress);

} // namespace keyarc
