#pragma once

#include "core/bake/Take.h"

namespace keyarc {

/// The largest error allowed in an export, in world space, at any joint or vertex.
struct Tolerance {
    double distance = 0.001;
    double degrees = 0.1;
};

/// One node's share of the Tolerance.
struct Budget {
    std::array<double, 3> parts{}; ///< For its position, its rotation in radians, and its scale.
    double shape = 0;              ///< For its vertices, in its mesh's space.
};

/// Errors add up along a chain, and a rotation error moves descendants in proportion to their distance. So the
/// tolerance is shared equally among the moving channels of the longest chain through each node, and a rotation's share
/// is divided by the node's reach. `moving` counts each node's channels that may change.
[[nodiscard]] std::vector<Budget> budgetsOf(const Take& take, std::span<const int> moving, const Tolerance& tolerance);

} // namespace keyarc
