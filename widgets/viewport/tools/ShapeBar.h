#pragma once

#include "widgets/editor/Editor.h"
#include "widgets/viewport/ViewOptions.h"

#include <QWidget>

namespace keyarc {

/// Shows itself while a shape key is edited, with its name and the soft falloff's radius.
[[nodiscard]] QWidget* makeShapeBar(Editor& editor, ViewOptions& options, const std::function<void()>& changed);

} // namespace keyarc
