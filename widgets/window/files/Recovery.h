#pragma once

#include "widgets/window/MainWindow.h"

namespace keyarc {

/// Offers to recover the work of each window that ended without saving. The first accepted copy opens in this window if
/// it is blank, and the others open in new windows. False if there was none.
bool offerRecovery(MainWindow& window);

} // namespace keyarc
