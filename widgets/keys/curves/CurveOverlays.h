#pragma once

#include "widgets/keys/KeyView.h"

namespace keyarc {

/// What lies behind the curves: frozen copies, the curves as a gesture found them, noise, velocity, acceleration,
/// angular speed and the names of values. Among many curves, only those with selected keys get them.
void paintOverlays(QPainter& painter, QSize size, std::span<const Plot> plots, const SceneEditor& editor,
                   const KeyOptions& options);

} // namespace keyarc
