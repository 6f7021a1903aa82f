#pragma once

#include "core/motion/Plan.h"

namespace keyarc {

struct GhostSettings {
    bool shown = false;
    int before = 3;
    int after = 3;
    int step = 2; ///< Frames between ghosts.
    bool selectionOnly = false;
    double opacity = 0.45; ///< Of the nearest ghost.
};

struct Ghost {
    Pose pose;
    bool future = false;
    double opacity = 1;
    /// By node index: whether it is wanted and stands somewhere else than it does now.
    std::vector<bool> drawn;
};

/// Ghosts around the pose `now`, the nearest first. A selected node brings its branch and the meshes that it deforms.
[[nodiscard]] std::vector<Ghost> ghostsAround(const Plan& plan, const Pose& now, const GhostSettings& settings,
                                              std::span<const NodeId> selection);

} // namespace keyarc
