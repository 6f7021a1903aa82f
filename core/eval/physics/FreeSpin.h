#pragma once

#include "core/geometry/Rotation.h"

#include <vector>

namespace keyarc {

/// A body at one time.
struct SpinSample {
    Quat turn = Quat::Identity(); ///< As keyed, in the world.
    /// Each mass's place from the centre of mass, in the body's axes, times the square root of that mass.
    Eigen::Matrix3Xd arms;
};

struct FreeSpin {
    std::vector<Quat> turns; ///< One for each sample. Neighbours have the same sign, here and in `keyed`.
    std::vector<Quat> keyed;
    double leftOver = 0; ///< Degrees that no momentum accounts for. They are spread evenly over the turns.
};

/// Turns a body that changes shape so that its angular momentum is constant, from its first keyed turn to its last.
/// The samples are evenly spaced in time. The momentum is found by shooting, from the mean of the keyed one, so the
/// body makes as many whole turns as its keys. A `planar` body lies in, and turns within, the XY plane.
[[nodiscard]] FreeSpin freeSpinOf(std::span<const SpinSample> samples, bool planar);

} // namespace keyarc
