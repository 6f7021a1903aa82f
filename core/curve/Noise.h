#pragma once

#include "core/curve/Key.h"

namespace keyarc {

/// A smooth wobble that depends only on its settings and the frame.
struct Noise {
    double amount = 1; ///< The most that it adds, in the channel's units; degrees about each axis on a quaternion.
    double period = 8; ///< Frames from one random value to the next.
    int octaves = 1;   ///< Each further one is twice as quick and half as strong.
    int seed = 1;

    static constexpr double shortestPeriod = 0.01;
    static constexpr int mostOctaves = 8;
    bool operator==(const Noise&) const = default;
};

/// The change to apply with advanced(). If `loop` is positive, it repeats after that many frames.
[[nodiscard]] Value noiseAt(const Noise& noise, CurveKind kind, double frame, double loop);

} // namespace keyarc
