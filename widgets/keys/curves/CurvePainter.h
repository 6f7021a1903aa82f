#pragma once

#include "widgets/keys/curves/Plot.h"

namespace keyarc {

/// Lines, keys and handles. A few lines are drawn finely; many, by a faster and plainer method. Keys that
/// are drawn finely ignore the painter's clip, so that one which is dragged into a gutter stays in sight.
void paintPlots(QPainter& painter, QSize size, std::span<const Plot> plots, const KeySelection& selection);

} // namespace keyarc
