#pragma once

#include "core/view/blur/Exposure.h"

namespace keyarc {

/// A spin that aliases (the wagon-wheel effect): in one frame, a symmetric shape turns more than half-way to the next
/// angle at which it looks the same.
struct Strobe {
    NodeId node = noNode;
    double turn = 0;    ///< Degrees a frame.
    int symmetry = 1;   ///< The order of rotational symmetry of the node's branch.
    double seeming = 0; ///< Degrees a frame that it appears to turn; below zero, backwards.
    /// The shutter angle that blurs across one whole step of the symmetry, and so hides the strobing.
    [[nodiscard]] double hidingShutter() const { return 360 * (360.0 / symmetry) / turn; }
};

/// The nodes whose spin, relative to their parents, strobes at the shot's frame. Round shapes cannot strobe.
[[nodiscard]] std::vector<Strobe> strobesIn(const Shot& shot);

} // namespace keyarc
