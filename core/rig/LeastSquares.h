#pragma once

#include "core/rig/Bones.h"

#include <span>

namespace keyarc {

/// The goal for one bone's origin and, optionally, its rotation, in the space of the first bone.
struct Effector {
    int bone = 0;
    Vec3 position = Vec3::Zero();
    std::optional<Quat> rotation;
};

struct Descent {
    bool reached = false;
    int seed = 0; ///< 0 if it came from the pose that was given, or else the number of the restart.
};

/// Damped least squares within the bones' limits. It solves what curlTo() cannot: chains with limits, and joints that
/// several limbs share. Only if the given pose leads to no solution does it try up to `restarts` others, from fixed
/// seeds. With `planar`, bones rotate only about their Z.
Descent descend(Bones& bones, std::span<const Effector> effectors, bool planar, int restarts);

/// Moves bones that have no limits toward `home` while the effectors stay on their goals. `amount` is 0 to 1.
void relax(Bones& bones, const Bones& home, std::span<const Effector> effectors, bool planar, double amount);

} // namespace keyarc
