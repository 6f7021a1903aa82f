#pragma once

#include "core/view/blur/Exposure.h"

namespace keyarc {

/// A spin that frames cannot follow, because the shape is nearer another of its own likenesses than where it was.
struct Strobe {
    NodeId node = noNode;
    double turn = 0;    ///< Degrees a frame.
    int symmetry = 1;   ///< How often in a turn its branch looks the same.
    double seeming = 0; ///< Degrees a frame that it appears to turn; below zero, backwards.
    /// The shutter angle that smears one likeness into the next, and so hides it.
    [[nodiscard]] double hidingShutter() const { return 360 * (360.0 / symmetry) / turn; }
};

/// The nodes that spin so against their parents at the shot's frame. What is round cannot strobe.
[[nodiscard]] std::vector<Strobe> strobesIn(const Shot& shot);

} // namespace keyarc
