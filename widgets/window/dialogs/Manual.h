#pragma once

#include <QWidget>

namespace keyarc {

/// Opens the pages under docs/ in a window of their own.
void showManual(QWidget& window);

/// The first of them, for a panel beside the work.
[[nodiscard]] QWidget* makeTutorial();

} // namespace keyarc
