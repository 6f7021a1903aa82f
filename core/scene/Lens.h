#pragma once

#include "core/scene/PropertyValues.h"

namespace keyarc {

/// The height of the film against which focal lengths are measured, in millimetres.
constexpr double filmHeight = 24;

/// The width and height of the scene's renders, in pixels.
[[nodiscard]] inline Vec2 pictureSize(const PropertyValues& scene)
{
    return {scene.number(Property::PictureWidth), scene.number(Property::PictureHeight)};
}

} // namespace keyarc
