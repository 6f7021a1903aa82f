#pragma once

#include "widgets/render/flat/PlacedArt.h"

namespace keyarc {

/// Fills and strokes a shape. `opacity` fades each of the two by itself.
void paintFigure(cairo_t* context, const PlacedArt& art, const PropertyValues& values, double opacity);

} // namespace keyarc
