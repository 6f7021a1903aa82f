#pragma once

#include <QString>
#include <optional>

namespace keyarc {

/// Evaluates an expression that the user typed: + - * / ^ and brackets, with a point or a comma as the decimal mark.
/// Empty if the text is not arithmetic or its value is not finite.
[[nodiscard]] std::optional<double> evaluateArithmetic(const QString& text);

/// At most `decimals` places, without trailing zeros or a negative zero.
[[nodiscard]] QString formatNumber(double value, int decimals = 3);

/// The nearest multiple of `step`.
[[nodiscard]] double snapped(double value, double step);

/// The least of 1, 2 or 5 times a power of ten that is at least `minimum`.
[[nodiscard]] double roundStep(double minimum);

} // namespace keyarc
