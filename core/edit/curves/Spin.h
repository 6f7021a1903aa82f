#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

/// Spins the node steadily about a local axis, through the angle that it has at the clip's start, and extrapolated both
/// ways. It replaces that angle's keys, and changes the rotation order if it must. In a cycle the rate is rounded to
/// whole turns per period. Returns the rate; throws Error if the node cannot be changed.
double spin(Document& document, int clip, NodeId node, int axis, double degreesAFrame);

} // namespace keyarc
