#pragma once

#include "core/curve/Key.h"

#include <functional>
#include <span>
#include <vector>

namespace keyarc {

/// A key of a smooth cubic spline through evenly spaced samples.
struct SampleKnot {
    int sample = 0;
    Value value = Value::Zero();
    Value slope = Value::Zero(); ///< For each sample.
    bool pinned = false;         ///< It stays, with this value and slope.
};

struct SampleFit {
    std::vector<SampleKnot> knots;
    std::vector<Value> values; ///< The spline at each sample.
};

/// How bad it is for the spline to have this value at this sample. Up to 1 is allowed.
using SampleError = std::function<double(int sample, const Value& value)>;

/// A further error, which may read what SampleError was last given for the samples on either side of this one.
using SampleRoughness = std::function<double(int sample)>;

/// A spline with continuous slope and few knots, whose error is allowed at every sample. Unlike reduceKeys(), it moves
/// its knots off the samples, by least squares, so it passes through the middle of noise. It keeps the first and the
/// last value. `pins` ascend.
[[nodiscard]] SampleFit fitSamples(std::span<const Value> samples, std::span<const SampleKnot> pins,
                                   const SampleError& error, const SampleRoughness& roughness = {});

} // namespace keyarc
