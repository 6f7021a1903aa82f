#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// The frame of the played curve's key for this displayed frame, allowing for cycles and retiming; empty if none.
[[nodiscard]] std::optional<double> keyFor(const Clip& clip, const ChannelId& id, double frame);

/// keyChannel() at the context's frame. Where the context asks for stepped keys, a new key holds until the next.
void setChannelKey(Document& document, const EditContext& context, const ChannelId& id, const Value& value);

} // namespace keyarc
