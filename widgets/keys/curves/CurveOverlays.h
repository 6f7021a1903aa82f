#pragma once

#include "widgets/keys/KeyView.h"

namespace keyarc {

/// Paints what lies behind the curves: frozen copies, the curves as they were before the current gesture, noise,
/// velocity, acceleration, angular speed and the names of values. When many curves are shown, only those with selected
/// keys get overlays.
void paintOverlays(QPainter& painter, QSize size, std::span<const Plot> plots, const SceneEditor& editor,
                   const KeyOptions& options);

} // namespace keyarc
