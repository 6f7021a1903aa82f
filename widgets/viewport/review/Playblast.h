#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/output/RenderSettings.h"
#include "widgets/viewport/Navigator.h"
#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// How a view of this `extent` looks in a picture of `size`, which holds all that the view does. Of the options, it
/// heeds the grid, trails, markers and drawings. Markers are drawn anyway where nothing has a surface. It keeps copies
/// of all that it is given.
[[nodiscard]] ViewLook lookOfView(const SceneEditor& editor, const Navigator& navigator, const Vec2& extent,
                                  const ViewOptions& options, const Vec2& size);

} // namespace keyarc
