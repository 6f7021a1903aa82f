#pragma once

#include "core/view/Camera.h"

#include <QPainter>

/// The world's axes, in a view's corner.
namespace keyarc::compass {

void paint(QPainter& painter, const Camera& camera);

/// For a click on an axis, the yaw and pitch that look from that side. If the view already does, gives the opposite
/// side.
[[nodiscard]] std::optional<Vec2> sideAt(const Camera& camera, const Vec2& pixel);

} // namespace keyarc::compass
