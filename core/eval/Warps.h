#pragma once

#include "core/scene/Document.h"

namespace keyarc {

constexpr double samePlace = 1e-9; // Progress.

/// Works out when each clip's retimed keys play, which also decides where a hold on twos starts again.
void linkWarps(Document& document);

/// The frame nearest `near` at which a curve has this value, between its end keys.
[[nodiscard]] std::optional<double> frameOfValue(const Curve& curve, double value, double near);

} // namespace keyarc
