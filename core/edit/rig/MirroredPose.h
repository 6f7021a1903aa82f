#pragma once

#include "core/edit/keys/Clipboard.h"

namespace keyarc {

/// Keys each copied node's pose, mirrored, on its partner. The keys land `rounds` cycles after the context's frame,
/// with that many cycles of root motion added. Returns the nodes that it keyed. Throws Error if the clipboard holds no
/// pose of nodes in this scene, or if they have no valid pairs.
std::vector<NodeId> pasteMirrored(Document& document, const EditContext& context, const Clipboard& clipboard,
                                  double rounds = 0);

} // namespace keyarc
