#pragma once

#include "core/geometry/Rotation.h"

#include <vector>

namespace keyarc {

/// A linear key on each of three Euler angles.
struct EulerKey {
    double frame = 0;
    Vec3 degrees = Vec3::Zero();
};

/// Linear keys that take the same poses on the same frames, and turn from each to the next along the shortest arc, to a
/// quarter of a degree. Angles are unwrapped. Near gimbal lock, where straight lines between them would swing wide,
/// keys are added in between.
[[nodiscard]] std::vector<EulerKey> alongShortestArcs(std::span<const EulerKey> poses, EulerOrder order);

} // namespace keyarc
