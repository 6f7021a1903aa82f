#pragma once

#include <QString>
#include <optional>
#include <span>

namespace keyarc {

/// The rates that film, video and capture use, the commonest first.
[[nodiscard]] std::span<const double> standardRates();

/// "24", "12.5" or, for the NTSC rates, "30000/1001".
[[nodiscard]] QString rateText(double fps);

/// Reads a number or a fraction. Values such as "29.97" mean the exact NTSC rates. Empty if it is not a usable rate.
[[nodiscard]] std::optional<double> parseRate(const QString& text);

/// `seconds`, stored as a float, in frames: a whole frame where it is within rounding of one.
[[nodiscard]] double frameOfTime(double seconds, double fps);

/// The rate at which keys at these ascending times were most likely made.
[[nodiscard]] double inferRate(std::span<const double> seconds);

/// The rate meant by a frame time that was printed with few digits.
[[nodiscard]] double rateOfFrameTime(double seconds);

} // namespace keyarc
