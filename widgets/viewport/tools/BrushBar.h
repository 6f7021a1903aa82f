#pragma once

#include "widgets/viewport/ViewOptions.h"

class QWidget;

namespace keyarc {

/// The weight brush's settings, which must outlive it.
[[nodiscard]] QWidget* makeBrushBar(BrushOptions& brush);

} // namespace keyarc
