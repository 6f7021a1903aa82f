#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

/// The value for a shutter sample at `time` in the exposure of `frame`: the curve without the jumps between the two. It
/// holds its value where a stepped key would jump, and continues where a cycle would snap back to its start. Jumps are
/// removed curve by curve, so that one stepped channel leaves the others to blur in full.
[[nodiscard]] Value evaluateUnbroken(const Curve& curve, double time, double frame);

/// Whether Cycle extrapolation snaps back to the first key between `time` and `frame`.
[[nodiscard]] bool snapsBetween(const Curve& curve, double time, double frame);

} // namespace keyarc
