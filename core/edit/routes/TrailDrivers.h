#pragma once

#include "core/view/Trail.h"

namespace keyarc {

/// What a drag on a node's trail changes.
struct TrailDrivers {
    std::vector<ChannelId> channels;
    NodeId target = noNode; ///< The IK target whose position they are. It may have no keys.
};

/// The target's position for the tip of a limb that is in IK at `frame`, and for all that such a tip carries, such as a
/// sword. Fingers, and props that move by their own keys, are left to driversOf(), as is everything else.
[[nodiscard]] TrailDrivers trailDrivers(const Document& document, int clip, int layer, NodeId node, TrailSpace space,
                                        double frame);

} // namespace keyarc
