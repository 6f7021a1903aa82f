#pragma once

#include "core/view/Camera.h"

namespace keyarc {

/// A stroke of a clip. It lasts as long as the clip is not edited.
struct ShownStroke {
    const Stroke* stroke;
    double frame; ///< Of its drawing.
    int index;    ///< In its drawing.
    int skin = 0; ///< For an onion skin, how many drawings after the playhead it is; negative for those before.
};

/// The strokes that show on a frame, after those of up to `skins` drawings on each side.
[[nodiscard]] std::vector<ShownStroke> strokesAt(const Drawings& drawings, double frame, int skins = 0);

/// How strokes and the pixels of one view map to each other.
struct DrawingView {
    Camera camera;
    std::optional<Box2> picture; ///< Where the scene's camera's picture lies, if the view shows it.

    /// Empty for a point behind the camera, or one in the picture of a camera that is not looked through.
    [[nodiscard]] std::optional<Vec2> pixelOf(const Stroke& stroke, std::size_t point) const;
    /// In the picture, if there is one. Otherwise it is in the world, on the plane through `near` that faces the view.
    [[nodiscard]] Vec3 pointAt(const Vec2& pixel, const Vec3& near) const;
    /// The pixels that a Stroke::width of 1 takes.
    [[nodiscard]] double scale() const { return (picture ? picture->sizes().y() : camera.size.y()) / 720; }
};

} // namespace keyarc
