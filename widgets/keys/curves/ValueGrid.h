#pragma once

#include "widgets/keys/curves/Plot.h"

#include <QPainter>

namespace keyarc {

/// Lines of different kinds are graphed on scales of their own, which share zero and the grid.
enum class Quantity { Plain, Degrees, Speed };

[[nodiscard]] Quantity quantityOf(const LineId& id);

/// For each quantity shown, the amount that equals 1 on the value axis. The first quantity's gain is 1, and the others
/// are round numbers.
using Gains = std::map<Quantity, double>;

/// The gains that draw each quantity's largest magnitude about as high as the first quantity's.
[[nodiscard]] Gains gainsFor(const std::map<Quantity, double>& magnitudes);

void paintValueLines(QPainter& painter, QSize size, const Axis& value);
/// Labels the first quantity, on the left edge.
void paintValueLabels(QPainter& painter, QSize size, const Axis& value, const Gains& gains);

/// The other quantities are labelled in a gutter on the right edge. Lines must stop at the gutter, since a line that
/// touched a number would look like a minus sign. The width is in pixels, and is 0 with only one quantity.
[[nodiscard]] int valueGutterWidth(const QFontMetrics& metrics, QSize size, const Axis& value, const Gains& gains);
void paintValueGutter(QPainter& painter, QSize size, const Axis& value, const Gains& gains);

} // namespace keyarc
