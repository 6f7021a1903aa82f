#pragma once

class QWidget;

namespace keyarc {

/// Keeps the window's menus inside it. Wayland tells no window where it is, so Qt cannot keep them on the screen.
void keepMenusInside(QWidget& window);

} // namespace keyarc
