#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// Turns the node steadily about an axis of its own, from the angle that it has at the clip's start and without end
/// either way. It replaces that angle's keys, and changes the rotation order if it must. In a cycle the rate is
/// rounded to whole turns a round. Returns the rate; throws Error if the node cannot be changed.
double spin(Document& document, int clip, NodeId node, int axis, double degreesAFrame);

} // namespace keyarc
