#pragma once

#include "core/eval/Pose.h"
#include "core/eval/rig/FootRoll.h"

namespace keyarc {

/// Measures the toe and the heel from the surfaces that follow the foot's joints, relative to the foot's origin and
/// along the horizontal part of `ahead`. Empty if there are no such surfaces.
[[nodiscard]] std::optional<Sole> measuredSole(const Pose& rest, NodeId foot, const Vec3& ahead);

} // namespace keyarc
