#pragma once

#include "core/view/blur/Exposure.h"

namespace keyarc {

/// A thin lens, in the scene's units.
struct Aperture {
    double radius = 0; ///< 0 keeps everything sharp.
    double focus = 1;  ///< The depth that is sharp.

    /// The camera-space shear that makes a pinhole camera see the view from `point` of the lens, in the unit disc.
    [[nodiscard]] Affine shearFor(const Vec2& point) const;
    /// The radius, in pixels, of the circle of confusion at this depth.
    [[nodiscard]] double blurAt(double depth, const Camera& camera) const;
};

/// The aperture of the scene's camera.
[[nodiscard]] Aperture apertureOf(const Pose& pose);

/// How many lens samples make the depth of field smooth: a power of two.
[[nodiscard]] int lensSamplesFor(const Instant& instant);

} // namespace keyarc
