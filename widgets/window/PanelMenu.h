#pragma once

class QMainWindow;

namespace keyarc {

/// Gives each panel's title, grip and tab a menu that moves it to another side, which needs no dragging.
void addPanelMenu(QMainWindow& window);

} // namespace keyarc
