#pragma once

#include "widgets/keys/curves/Plot.h"

#include <QPainter>

namespace keyarc {

/// Lines of different kinds are graphed on scales of their own, which share zero and the grid.
enum class Quantity { Plain, Degrees, Speed };

[[nodiscard]] Quantity quantityOf(const LineId& id);

/// How much of each quantity that is shown stands for 1 on the value axis. The first is 1, and the rest are round.
using Gains = std::map<Quantity, double>;

/// Those that make the largest magnitude of each quantity about as high as that of the first.
[[nodiscard]] Gains gainsFor(const std::map<Quantity, double>& magnitudes);

void paintValueLines(QPainter& painter, QSize size, const Axis& value);
/// Those of the first quantity, on the left edge.
void paintValueLabels(QPainter& painter, QSize size, const Axis& value, const Gains& gains);

/// The other quantities are labelled in a gutter on the right edge. Lines must stop at it, since one that ran up to a
/// number would read as its minus sign. The width is in pixels, and 0 with only one quantity.
[[nodiscard]] int valueGutterWidth(const QFontMetrics& metrics, QSize size, const Axis& value, const Gains& gains);
void paintValueGutter(QPainter& painter, QSize size, const Axis& value, const Gains& gains);

} // namespace keyarc
