#pragma once

#include "core/curve/Curve.h"

#include <functional>

namespace keyarc {

/// A function of time that keys can be fitted to.
struct Motion {
    CurveKind kind = CurveKind::Scalar;
    /// `near` is the value a moment earlier, for motions such as Euler angles that have a choice of values.
    std::function<Value(double frame, const Value& near)> at;
    /// Measures the error between two values. If it is empty, the length of difference() is used.
    std::function<double(const Value&, const Value&)> distance;
    /// Frames; shorter segments are kept whatever their error. Zero suits a motion that is free of numerical noise.
    double shortest = 1.0 / 64;
};

struct Fit {
    KeyList keys;
    double error = 0; ///< The largest error found, sampling at least four times a frame on segments up to 64 frames.
};

/// Keys on every frame of `breaks`, and between them only where `tolerance` needs more. The motion may have
/// corners and jumps at the breaks. `near` is given to the first sample.
[[nodiscard]] Fit fitKeys(const Motion& motion, std::span<const double> breaks, const Value& near, double tolerance);

/// Sorts the frames, and merges those that are within frameTolerance of each other.
[[nodiscard]] std::vector<double> settledFrames(std::vector<double> frames);

[[nodiscard]] double worstError(const Segment& segment, const Motion& motion);

/// One component of a Vector list, as a Scalar list.
[[nodiscard]] KeyList componentOf(const KeyList& vectors, int component);

} // namespace keyarc
