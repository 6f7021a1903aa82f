#pragma once

#include "widgets/keys/Plot.h"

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
/// On the left edge those of the first quantity, and on the right those of the others.
void paintValueLabels(QPainter& painter, QSize size, const Axis& value, const Gains& gains, Qt::Edge edge);

} // namespace keyarc
