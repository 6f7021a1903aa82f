#pragma once

#include "core/humanoid/Physique.h"

namespace keyarc {

/// A character and its motion, upright, with its floor at y = 0.
struct Performance {
    Physique physique;
    WorldMotion motion;
};

struct TransferSettings {
    double armSpacing = 0; ///< Degrees by which the arms are held farther from the body.
    double hipHeight = 0;  ///< In legs. The feet stay where they are.
};

/// The source's motion on the target, which `rest` shows in its rest pose, with one sample. Travel is scaled by the
/// ratio of their legs. Between two humanoids, limbs point the same way; otherwise each chain turns from its rest pose
/// as the source's does. A chain with another number of joints shares the turns by length.
[[nodiscard]] WorldMotion transferMotion(const Document& from, const Performance& source, const Document& to,
                                         const Physique& target, const WorldMotion& rest,
                                         const TransferSettings& settings);

/// The mean and the largest angle between the two characters' upper and lower arms and legs, in degrees.
[[nodiscard]] Vec2 limbErrorOf(const Performance& source, const Humanoid& map, const WorldMotion& motion);

} // namespace keyarc
