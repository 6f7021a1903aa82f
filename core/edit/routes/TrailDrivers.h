#pragma once

#include "core/view/Trail.h"

namespace keyarc {

/// What a drag on a node's trail changes.
struct TrailDrivers {
    std::vector<ChannelId> channels;
    NodeId target = noNode; ///< The IK target that the channels move, if any. It may have no keys.
};

/// For the tip of a limb that is in IK at `frame`, and for whatever moves with that tip, such as a sword, the drivers
/// are the IK target's position. Everything else, including fingers and props with position keys of their own, is left
/// to driversOf().
[[nodiscard]] TrailDrivers trailDrivers(const Document& document, int clip, int layer, NodeId node, TrailSpace space,
                                        double frame);

} // namespace keyarc
