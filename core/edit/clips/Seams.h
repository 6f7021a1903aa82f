#pragma once

#include "core/scene/Document.h"

#include <functional>

/// A cycle's last key is a copy of its first. Where keys are dense, that alone would put the whole mismatch between the
/// two ends into the last frame.
namespace keyarc {

/// Spreads the mismatch evenly over the cycle, and blends the velocities on both sides of the seam. Only channels cut
/// from a dense or long motion change; those of a few keyed poses do not. The first pose stays, and the correction
/// fades out over one period past the end. A changed channel keeps its old curve as its frozen copy, unless it has one
/// already. Returns how many channels changed.
int spreadSeam(Document& document, int clip);

/// Restores the old curves of the channels that are still as spreadSeam() left them. Call it before the cycle's range
/// or root motion changes, so that corrections do not pile up.
void restoreSeam(Document& document, int clip);

/// Calls restoreSeam(), then `change` to alter the clip's range, then spreadSeam(). Root motion that was measured from
/// motion-capture keys is measured again over the new range.
void withSeamRespread(Document& document, int clip, const std::function<void(Clip&)>& change);

} // namespace keyarc
