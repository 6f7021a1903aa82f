#pragma once

#include "core/scene/PropertyValues.h"

class QPainter;

/// The scene's guides, on its camera's picture. `picture` is in pixels.
namespace keyarc {

void paintAspectMask(QPainter& painter, const PropertyValues& scene, const Box2& picture, double opacity);
/// Thirds and safe frames, of what the mask leaves.
void paintCameraGuides(QPainter& painter, const PropertyValues& scene, const Box2& picture);

} // namespace keyarc
