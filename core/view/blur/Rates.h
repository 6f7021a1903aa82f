#pragma once

#include "core/view/Graph.h"

namespace keyarc {

/// The value and derivatives of one line of a graph, in its units and frames.
struct Rates {
    double value = 0;
    double velocity = 0;
    double acceleration = 0;
};

/// The one-sided limits as the line arrives at `frame` (In) or leaves it (Out).
[[nodiscard]] Rates ratesAt(const Graph& graph, int line, double frame, Side side = Side::Out);

/// The lowest derivative that is discontinuous at a key.
enum class Break { None, Acceleration, Velocity, Value };
[[nodiscard]] Break breakAt(const Graph& graph, int line, int index);

/// Degrees a frame as a rotation curve leaves `frame`.
[[nodiscard]] double angularSpeed(const Curve& curve, double frame);

/// The ascending stretches of time over which the curve's value changes. A step holds until its next key.
[[nodiscard]] std::vector<Vec2> movingSpans(const Curve& curve);

} // namespace keyarc
