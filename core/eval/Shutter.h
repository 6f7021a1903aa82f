#pragma once

#include "core/scene/Clip.h"
#include "core/scene/PropertyValues.h"

namespace keyarc {

/// When the scene's shutter opens and closes for this frame.
[[nodiscard]] inline FrameRange shutterOf(const PropertyValues& scene, double frame)
{
    const double angle = scene.number(Property::ShutterAngle);
    const double phase = scene.flag(Property::ShutterCentred) ? -angle / 2 : scene.number(Property::ShutterPhase);
    return {frame + phase / 360, frame + (phase + angle) / 360};
}

} // namespace keyarc
