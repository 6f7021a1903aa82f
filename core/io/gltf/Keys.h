#pragma once

#include "core/curve/KeyList.h"

namespace keyarc::gltf {

/// The times of one input accessor, which many channels may share.
struct SamplerInput {
    std::vector<double> frames;
    KeyList::Times times;
};

/// Some rows of an accessor.
using SamplerOutput = Eigen::Ref<const Eigen::MatrixXd>;

/// Hermite stands for CUBICSPLINE, whose output has three columns for each key: the tangent in, the value and the
/// tangent out. Tangents are per second. Throws Error.
[[nodiscard]] KeyList keysOf(CurveKind kind, const SamplerInput& clock, const SamplerOutput& output,
                             Interpolation interpolation, double fps);

} // namespace keyarc::gltf
