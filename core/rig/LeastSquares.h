#pragma once

#include "core/rig/Bones.h"

#include <span>

namespace keyarc {

/// What one bone's origin and, if wanted, its axes must come to, in the space of the first bone.
struct Effector {
    int bone = 0;
    Vec3 position = Vec3::Zero();
    std::optional<Quat> rotation;
};

struct Descent {
    bool reached = false;
    int seed = 0; ///< 0 if it came from the pose that was given, or else the number of the restart.
};

/// Damped least squares within the bones' limits. If the given pose leads to no solution, it tries up to `restarts`
/// others, always the same ones. With `planar`, bones turn only about their Z.
Descent descend(Bones& bones, std::span<const Effector> effectors, bool planar, int restarts);

/// Draws bones that have no limits toward `home` while the effectors stay. `amount` is 0 to 1.
void relax(Bones& bones, const Bones& home, std::span<const Effector> effectors, bool planar, double amount);

} // namespace keyarc
