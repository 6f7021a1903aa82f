#pragma once

#include "core/bake/Take.h"

namespace keyarc {

/// How far an export may stray, in world space, at any joint or vertex.
struct Tolerance {
    double distance = 0.001;
    double degrees = 0.1;
};

/// One node's share of that.
struct Budget {
    std::array<double, 3> parts{}; ///< For its position, its rotation in radians, and its scale.
    double shape = 0;              ///< For its vertices, in its mesh's space.
};

/// Errors add up along a chain, and a turn moves what hangs from it by its length. So each node gets an equal share of
/// its longest chain, divided by its reach. `moving` counts each node's channels that may change.
[[nodiscard]] std::vector<Budget> budgetsOf(const Take& take, std::span<const int> moving, const Tolerance& tolerance);

} // namespace keyarc
