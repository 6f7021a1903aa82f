#pragma once

#include "widgets/render/flat/PlacedArt.h"

namespace keyarc {

/// Paints an image node within its mesh. A picture that cannot be decoded counts as white.
void paintPicture(cairo_t* context, const PlacedArt& art, const NodePose& node, const ArtView& view, double opacity);

} // namespace keyarc
