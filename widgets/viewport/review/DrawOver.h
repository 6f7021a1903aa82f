#pragma once

#include "core/view/Drawings.h"
#include "widgets/editor/Commands.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// The clip's strokes on this frame, over the onion skins of up to `skins` drawings on each side.
void paintDrawings(QPainter& painter, const DrawingView& view, const Drawings& drawings, double frame, int skins = 0);

/// The settings of the Draw Over tool, which must outlive the bar. `changed` is called when the views must show more
/// or fewer skins.
[[nodiscard]] QWidget* makeDrawOverBar(const Commands& commands, InkOptions& ink, const std::function<void()>& changed);

} // namespace keyarc
