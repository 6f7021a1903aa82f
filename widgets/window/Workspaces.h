#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

class QMainWindow;
class QTabBar;

namespace keyarc {

/// There a window can neither learn its place on the screen nor choose it.
[[nodiscard]] bool onWayland();

/// Arrangements of the window's panels, one for each kind of work. Each remembers how the user left it.
class Workspaces : public QObject {
    Q_OBJECT

public:
    /// The window must have all its panels, and its size. It is given the workspace that was last in use.
    Workspaces(QMainWindow& window, SceneEditor& editor, Commands& commands);

    /// The tabs that choose one, for the menu bar.
    [[nodiscard]] QTabBar& tabs() const { return *m_tabs; }
    /// Writes the present layout to the settings.
    void remember() const;

private:
    void choose(int index);
    void recall();
    void arrange();

    QMainWindow& m_window;
    QTabBar* m_tabs;
    int m_current = 0;
};

/// Ends any panel drag. During one, Qt's layout holds the panel twice, and would delete it twice.
void dropDraggedPanel(const QWidget& window);

} // namespace keyarc
