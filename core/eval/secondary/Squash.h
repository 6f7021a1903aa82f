#pragma once

#include "core/eval/Pose.h"

#include <functional>

namespace keyarc {

/// The line in world space along which something moves about a frame, as a unit vector of either sign. At a bounce it
/// is the line that is reversed, and in a hold that of the nearest movement. Empty if there is none within 64 frames.
[[nodiscard]] std::optional<Vec3> directionOfMotion(const std::function<Vec3(double)>& placeAt, double frame);

/// Stretches a node's world matrix about its origin, keeping its volume or, if it or the scene is flat, its area.
/// Without a `travel`, one that goes by it takes its own Y.
void squash(const Pose& pose, NodePose& node, const std::optional<Vec3>& travel);

} // namespace keyarc
