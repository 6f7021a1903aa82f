#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// The played key that stands for this frame, as a frame.
[[nodiscard]] std::optional<double> keyFor(const Clip& clip, const ChannelId& id, double frame);

/// keyChannel() at the context's frame. Where the context asks for stepped keys, a new key holds until the next.
void setChannelKey(Document& document, const EditContext& context, const ChannelId& id, const Value& value);

} // namespace keyarc
