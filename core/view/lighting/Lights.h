#pragma once

#include "core/view/picking/Bounds.h"

namespace keyarc {

/// In world space.
struct Light {
    LightType type = LightType::Sun;
    Vec3 position = Vec3::Zero();
    Vec3 beam = -Vec3::UnitZ(); ///< The unit direction in which a sun or a spot shines.
    Vec3 color = Vec3::Zero();  ///< In linear light, with its intensity.
    double range = 0;           ///< 0 for no limit.
    double innerCone = 0;       ///< Radians from the beam.
    double outerCone = 0;
    bool shadows = false;
};

/// The light of a node that is placed by `toWorld`.
/// `unit` is the scene's, in metres.
[[nodiscard]] Light lightOf(const PropertyValues& values, const Affine& toWorld, double unit = 1);

/// A key and a fill that follow the camera, for a scene that has no lights.
[[nodiscard]] std::vector<Light> studioLights(const Camera& camera);

/// Leaves the `count` that throw the most light on what the camera sees of these boxes.
void keepStrongest(std::vector<Light>& lights, std::size_t count, std::span<const OrientedBox> boxes,
                   const Camera& camera);

} // namespace keyarc
