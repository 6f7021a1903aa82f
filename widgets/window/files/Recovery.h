#pragma once

#include "widgets/window/MainWindow.h"

namespace keyarc {

/// Offers back the work of each window that ended without saving. The first that is taken opens in this window, if
/// that is blank, and each other in a new one. False if there was none.
bool offerRecovery(MainWindow& window);

} // namespace keyarc
