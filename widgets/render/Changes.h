#pragma once

#include "widgets/render/Picture.h"

namespace keyarc {

/// The surfaces for a picture, by node. Those of `earlier`, which may be null, are shared where they have not changed.
[[nodiscard]] std::vector<Surface> surfacesFor(const Picture& picture, const Picture* earlier = nullptr);

/// Bounds the pixels in which two pictures may differ. Both must have their surfaces.
[[nodiscard]] QRect changedPixels(const Picture& before, const Picture& after);

} // namespace keyarc
