#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// Makes a camera follow a leader on the same path: it takes the leader's timing, stays behind it and aims at it.
void chase(Document& document, const EditContext& context, NodeId camera, NodeId leader);

/// Retimes each camera whose leader was retimed since `before`, if it had the leader's timing there apart from a fixed
/// lag. No link is stored, so a camera that is given a timing of its own is simply left alone.
void keepChasing(Document& document, int clip, const Document& before);

} // namespace keyarc
