#pragma once

#include "widgets/render/Picture.h"

#include <QImage>

namespace keyarc {

/// The flat art of one plane, painted for OpenGL to show among solids.
struct ArtSheet {
    QImage pixels;                       ///< Premultiplied. Null if none of it is in view.
    Affine toWorld = Affine::Identity(); ///< From a unit square about the origin, with Y up.
};

/// Whether coloured triangles cannot show the node: it has a gradient, a matte, a blend mode, a paint of its own
/// opacity, or something that must fade as one.
[[nodiscard]] bool needsPainting(const Pose& pose, const NodePose& node);

/// Paints nodes that lie in one plane, about as finely as the picture shows them. Picture::surfaces must be filled in.
[[nodiscard]] ArtSheet paintSheet(const Picture& picture, const std::vector<int>& nodes);

} // namespace keyarc
