#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// Keys the node's position so that it follows a recorded path, which gives a place in the world for each of some
/// frames. The keys are few, smooth and on whole frames, and stay within `tolerance` times the size of the path.
/// Returns how many frames have keys. Throws Error if the path spans no whole frame.
int keyRecording(Document& document, const EditContext& context, NodeId node, const std::map<double, Vec3>& path,
                 double tolerance);

} // namespace keyarc
