#pragma once

#include "core/eval/art/Figures.h"
#include "core/eval/art/MeshWarp.h"
#include "widgets/render/flat/Cairo.h"

namespace keyarc {

/// How flat art is brought onto a canvas.
struct ArtView {
    ViewMatrix matrix = ViewMatrix::Zero();
    QRect pixels;
    /// The part of `matrix` that is a sample's jitter. It moves edges, but not pictures, which it would only blur.
    Vec2 jitter = Vec2::Zero();
    cairo_antialias_t antialiasing = CAIRO_ANTIALIAS_GOOD;
    bool lean = false; ///< Pictures are filtered more cheaply.
};

/// A shape or a picture, where it lies on a canvas.
struct PlacedArt {
    /// `surface` needs a mesh only if it is deformed.
    PlacedArt(const NodePose& node, const Surface& surface, const ArtView& view);

    /// From the figure's space to that of the mesh, and from there to the canvas, as nearly as a matrix can.
    Affine2 toMesh = Affine2::Identity();
    Affine2 meshToCanvas = Affine2::Identity();
    std::optional<MeshWarp> warp; ///< If it is bent.
    std::shared_ptr<const Mesh> mesh;
    Figure figure; ///< A picture has none.
    QRect box;     ///< All that it may touch within the view.
};

} // namespace keyarc
