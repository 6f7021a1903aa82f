#pragma once

#include "core/scene/Document.h"

/// Keys on the base are values, and keys on a layer are differences. This turns either into the other.
namespace keyarc {

/// The most weight that the layer has in the clip. Keys are converted at this weight, so that a weight which is keyed
/// still fades them.
[[nodiscard]] double fullWeight(const Document& document, const Clip& clip, int layer);

/// Converts copied `keys` so that they have the same effect on the channel `id` as where they came from: a layer of
/// weight `added` or, if that is empty, the base. Keys are added only where the motion of the layers below needs them.
/// Throws Error if the channel's layer is muted or has no weight.
[[nodiscard]] KeyList relayered(const Document& document, const Clip& clip, const ChannelId& id, const KeyList& keys,
                                std::optional<double> added);

} // namespace keyarc
