#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

namespace keyarc {

/// A button whose menu selects, makes, updates and deletes the scene's named selections.
[[nodiscard]] QWidget* makeSetsButton(SceneEditor& editor, Commands& commands);

} // namespace keyarc
