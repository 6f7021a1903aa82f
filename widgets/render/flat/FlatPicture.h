#pragma once

#include "widgets/render/Picture.h"
#include "widgets/render/flat/Compositing.h"

#include <QImage>

namespace keyarc {

/// Whether the node is a flat shape or picture that Cairo can paint: it has no material, and no painted vertices.
[[nodiscard]] bool isPaintable(const NodePose& node);

/// Stacks these nodes from the bottom up, each above the copies that its smear makes. `surfaces` may be empty.
[[nodiscard]] std::vector<ShownArt> stackedArt(const Pose& pose, std::vector<int> nodes,
                                               std::span<const Surface> surfaces,
                                               const std::function<double(const Surface&)>& depthOf);

/// Whether the scene is art in pixels that paintFlat() can paint. Its edges are then smoothed as the programs that drew
/// it and play it smooth them: by coverage, in sRGB. Averaging samples in linear light would thin its dark lines.
[[nodiscard]] bool isSmoothedAsPainted(const Picture& picture);

/// Paints a 2D scene from its curves, with its grid and ghosts. Null if it shows anything but flat art that faces the
/// camera. Without `antialiased`, each pixel is sampled at one point.
[[nodiscard]] QImage paintFlat(const Picture& picture, bool antialiased);

} // namespace keyarc
