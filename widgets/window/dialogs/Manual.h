#pragma once

#include <QWidget>

namespace keyarc {

/// Opens the pages under docs/ in a window of their own.
void showManual(QWidget& window);

/// The tutorial page, as a widget for a side panel.
[[nodiscard]] QWidget* makeTutorial();

} // namespace keyarc
