#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

namespace keyarc {

/// A button whose menu selects, makes, updates and deletes the scene's named selections.
[[nodiscard]] QWidget* makeSetsButton(Editor& editor, Commands& commands);

} // namespace keyarc
