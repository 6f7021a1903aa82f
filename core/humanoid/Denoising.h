#pragma once

#include "core/humanoid/WorldMotion.h"

namespace keyarc {

struct DenoiseSettings {
    bool spikes = true;
    double cutoff = 8; ///< Hertz. Motion at this frequency is halved, and slower motion is kept. 0 keeps it all.
};

/// Filters each node's motion relative to its carrier. `size` is the length that counts as much as a radian. Returns
/// how many spikes were removed: jumps that are undone within a tenth of a second.
int denoise(WorldMotion& motion, const std::set<NodeId>& nodes, double size, const DenoiseSettings& settings);

} // namespace keyarc
