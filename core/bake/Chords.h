#pragma once

#include "core/bake/Sampler.h"

namespace keyarc {

/// Linear keys that stay within `tolerance` of the curve, with one at each of the curve's keys. Unless those are
/// the signal's `ownKeys`, they move to times that a float holds exactly.
[[nodiscard]] Sampler flattened(const Signal& signal, const Sampler& curve, double tolerance, bool ownKeys);

} // namespace keyarc
