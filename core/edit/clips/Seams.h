#pragma once

#include "core/scene/Document.h"

#include <functional>

/// A cycle's last key is a copy of its first. Where keys are dense, that alone would put the whole mismatch between the
/// two ends into the last frame.
namespace keyarc {

/// Spreads the mismatch evenly over the cycle, and eases the velocities at the seam together. It changes the channels
/// that are cut from a dense or long motion; a few keyed poses stay as they are. The first pose stays too, and the
/// correction fades out over one period past the end. A changed channel keeps its old curve as its frozen copy, unless
/// it has one. Returns how many it changed.
int spreadSeam(Document& document, int clip);

/// Gives back their old curves to the channels that are still as spreadSeam() left them. Call it before the cycle's
/// range or stride changes, so that corrections do not pile up.
void restoreSeam(Document& document, int clip);

/// Makes a change to a clip's range between those two. A stride that was the travel of a capture's keys stays so.
void withSeamRespread(Document& document, int clip, const std::function<void(Clip&)>& change);

} // namespace keyarc
