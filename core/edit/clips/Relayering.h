#pragma once

#include "core/scene/Document.h"

/// Keys on the base are values, and keys on a layer are differences. This turns either into the other.
namespace keyarc {

/// The most weight that the layer has in the clip. Keys are converted at this weight, so that a weight which is keyed
/// still fades them.
[[nodiscard]] double fullWeight(const Document& document, const Clip& clip, int layer);

/// The keys that the channel needs in order to do what `keys` did where they came from. That was a layer of weight
/// `added`, or else the base. Keys are added only where the motion below calls for that. Throws Error if
/// the channel's layer is muted or has no weight.
[[nodiscard]] KeyList relayered(const Document& document, const Clip& clip, const ChannelId& id, const KeyList& keys,
                                std::optional<double> added);

} // namespace keyarc
