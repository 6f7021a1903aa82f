#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// A camera that shares a path with a leader takes its timing, stays behind it and looks at it.
void chase(Document& document, const EditContext& context, NodeId camera, NodeId leader);

/// Retimes each camera whose leader was retimed since `before`, if it then had the leader's timing but for a fixed lag.
/// Nothing is stored for this, so a camera that is given a timing of its own is simply left alone.
void keepChasing(Document& document, int clip, const Document& before);

} // namespace keyarc
