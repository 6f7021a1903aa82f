#pragma once

#include "core/scene/Document.h"

#include <set>

/// A material's keys count as those of every node that uses it, so the selection needs to hold only nodes.
namespace keyarc {

/// The union of materialsOf() over these nodes.
[[nodiscard]] std::set<MaterialId> materialsOn(const Document& document, std::span<const NodeId> nodes);
/// The clip's channels on those materials, ascending.
[[nodiscard]] std::vector<ChannelId> materialChannelsOf(const Document& document, const Clip& clip,
                                                        std::span<const NodeId> nodes);
/// The animated addresses in the nodes' materials. Locked and hidden nodes are skipped.
[[nodiscard]] std::vector<Address> animatedMaterialAddresses(const Document& document, const Clip& clip,
                                                             std::span<const NodeId> nodes);
/// The channels of these nodes and of their materials or, with no node, all of the clip's. They ascend.
[[nodiscard]] std::vector<ChannelId> channelsWithMaterials(const Document& document, const Clip& clip,
                                                           std::span<const NodeId> nodes);

} // namespace keyarc
