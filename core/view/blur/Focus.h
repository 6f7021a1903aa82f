#pragma once

#include "core/view/blur/Exposure.h"

namespace keyarc {

/// A thin lens, in the scene's units.
struct Aperture {
    double radius = 0; ///< 0 keeps everything sharp.
    double focus = 1;  ///< The depth that is sharp.

    /// In the camera's space, moves the scene so that a pinhole sees what this point of the unit disc does.
    [[nodiscard]] Affine shearFor(const Vec2& point) const;
    /// The radius, in pixels, of the disc that a point at this depth becomes.
    [[nodiscard]] double blurAt(double depth, const Camera& camera) const;
};

/// That of the scene's camera.
[[nodiscard]] Aperture apertureOf(const Pose& pose);

/// Points of the lens enough for all that is out of focus to be smooth: a power of two.
[[nodiscard]] int lensSamplesFor(const Instant& instant);

} // namespace keyarc
