#pragma once

#include "core/edit/keys/Clipboard.h"

namespace keyarc {

/// Keys each copied node's pose, mirrored, on its partner, `rounds` of a cycle after the context's frame and as many
/// strides on. Returns the nodes that it keyed. Throws Error if the clipboard holds no pose of nodes in this scene,
/// or if they have no sound pairs.
std::vector<NodeId> pasteMirrored(Document& document, const EditContext& context, const Clipboard& clipboard,
                                  double rounds = 0);

} // namespace keyarc
