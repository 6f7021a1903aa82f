#pragma once

#include "core/eval/Pose.h"

#include <functional>

namespace keyarc {

/// The world-space axis along which `placeAt` moves around `frame`, as a unit vector of either sign. At a bounce it is
/// the axis along which the motion reverses, and in a hold that of the nearest movement. Empty if nothing moves within
/// 64 frames.
[[nodiscard]] std::optional<Vec3> directionOfMotion(const std::function<Vec3(double)>& placeAt, double frame);

/// Stretches a node's world matrix about its origin, keeping its volume or, if it or the scene is flat, its area.
/// `direction` is the direction of motion. If the node squashes along that but none is given, it uses its local Y.
void squash(const Pose& pose, NodePose& node, const std::optional<Vec3>& direction);

} // namespace keyarc
