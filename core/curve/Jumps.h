#pragma once

#include "core/curve/Curve.h"

namespace keyarc {

/// The value at `time` that a shutter exposing `frame` sees: the curve without the jumps between the two. It holds
/// where it would step, and runs on where a cycle would snap back.
[[nodiscard]] Value evaluateUnbroken(const Curve& curve, double time, double frame);

/// Whether a cycle snaps back between the two.
[[nodiscard]] bool snapsBetween(const Curve& curve, double time, double frame);

} // namespace keyarc
