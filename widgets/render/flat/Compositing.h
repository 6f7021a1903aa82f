#pragma once

#include "widgets/render/flat/PlacedArt.h"

namespace keyarc {

/// A flat shape or picture to be painted.
struct ShownArt {
    int node = -1;   ///< An index into Pose::nodes.
    Surface surface; ///< It needs a mesh only if it is deformed.
    double fade = 1; ///< Below 1 for a smear's copy of the node.
};

/// Does not tessellate a shape that nothing bends.
[[nodiscard]] Surface artSurfaceOf(const Pose& pose, const NodePose& node);

/// Paints art, which is given from the bottom up, with its groups, blend modes and mattes. It blends with itself alone,
/// and not with what the canvas held. Returns the pixels that it may have touched.
QRect paintArt(cairo_t* context, const Pose& pose, std::span<const ShownArt> art, const ArtView& view);

} // namespace keyarc
