#pragma once

#include "core/scene/Property.h"

#include <map>

namespace keyarc {

/// How much of a layer or a track reaches each node. Nodes that it does not list, materials and the scene get none.
struct BodyMask {
    QString name;
    std::map<NodeId, double> weights; ///< Above 0, and up to 1.

    bool operator==(const BodyMask&) const = default;
};

/// 1 without a mask.
[[nodiscard]] inline double maskWeight(const std::optional<BodyMask>& mask, int owner)
{
    if (!mask) {
        return 1;
    }
    const auto found = mask->weights.find(owner);
    return found == mask->weights.end() ? 0 : found->second;
}

} // namespace keyarc
