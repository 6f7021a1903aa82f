#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/viewport/ViewOptions.h"

#include <QWidget>

namespace keyarc {

/// Shows itself while a shape key is edited, with its name and the soft falloff's radius.
[[nodiscard]] QWidget* makeShapeBar(SceneEditor& editor, ViewOptions& options, const std::function<void()>& changed);

} // namespace keyarc
