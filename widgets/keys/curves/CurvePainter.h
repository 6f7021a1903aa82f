#pragma once

#include "widgets/keys/curves/Plot.h"

namespace keyarc {

/// Paints lines, keys and handles. A few lines are drawn at full quality, and many by a faster, plainer method. At full
/// quality, keys ignore the painter's clip region, so a key that is dragged into a gutter stays visible.
void paintPlots(QPainter& painter, QSize size, std::span<const Plot> plots, const KeySelection& selection);

} // namespace keyarc
