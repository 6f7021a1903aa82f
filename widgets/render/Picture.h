#pragma once

#include "core/motion/Ghosts.h"
#include "core/view/Camera.h"

namespace keyarc {

struct Grid {
    int normal = 1; ///< The axis across it.
    double step = 1;
    Vec3 centre = Vec3::Zero();
    bool backdrop = false; ///< Behind everything, and not fading with distance.
};

/// What to draw.
struct Picture {
    const Pose* pose = nullptr;
    Camera camera;
    std::span<const Ghost> ghosts;
    std::optional<Grid> grid;
    /// False for a render, which the outliner's hiding does not affect.
    bool forEditor = false;
};

/// sRGB.
inline const Vec3 pastTint{0.25, 0.62, 1.0};
inline const Vec3 futureTint{1.0, 0.5, 0.25};
inline const std::array<Vec3, 3> axisTints{Vec3(0.94, 0.36, 0.40), Vec3(0.52, 0.80, 0.32), Vec3(0.36, 0.60, 1.0)};

} // namespace keyarc
