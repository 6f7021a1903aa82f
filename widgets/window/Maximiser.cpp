#include "widgets/window/Maximiser.h"

#include <QCursor>
#include <QDockWidget>
#include <utility>

namespace keyarc {

Maximiser::Maximiser(QMainWindow& window, ViewportPanel& viewports, Commands& commands)
    : QObject(&window)
    , m_window(window)
    , m_viewports(viewports)
{
    commands.add({.id = "panel.maximise",
                  .label = "Maximise Panel",
                  .menu = "Window",
                  .group = 1,
                  .keys = {"Ctrl+Space"},
                  .help = "Fill the window with the panel under the mouse, or bring the others back",
                  .run = [this] { m_layout.isEmpty() ? maximise() : restore(); },
                  .checked = [this] { return !m_layout.isEmpty(); }});
    connect(&commands, &Commands::aboutToRun, this, [this](const QString& id) {
        const bool showsPanel =
            id.startsWith("window.") || id.startsWith("workspace.") || id == "tutorial.show" || id == "view.second";
        // The curves and the dope sheet share their tabs, so they can be switched while they fill the window.
        if (showsPanel && (id != "window.switch" || m_window.findChild<QDockWidget*>("Curve Editor")->isHidden())) {
            restore();
        }
    });
}

void Maximiser::maximise()
{
    const QList<QDockWidget*> docks = m_window.findChildren<QDockWidget*>();
    const auto staysPut = [](const QDockWidget* dock) {
        return dock->isFloating() || dock->objectName() == "Timeline";
    };
    QList<QDockWidget*> kept;
    const QPoint pointer = m_window.mapFromGlobal(QCursor::pos());
    for (QDockWidget* dock : docks) {
        // The tabs above a panel count as part of it. One that is behind another's tab lies outside the window.
        const int tabs = m_window.tabifiedDockWidgets(dock).isEmpty() ? 0 : 2 * m_window.fontMetrics().height();
        if (!staysPut(dock) && dock->isVisible() && dock->geometry().adjusted(0, -tabs, 0, 0).contains(pointer)) {
            kept = m_window.tabifiedDockWidgets(dock) << dock;
        }
    }
    m_layout = m_window.saveState();
    m_viewports.showOnly(QCursor::pos());
    m_viewports.setVisible(kept.isEmpty());
    for (QDockWidget* dock : docks) {
        if (!staysPut(dock) && !kept.contains(dock)) {
            dock->hide();
        }
    }
}

void Maximiser::restore()
{
    if (!m_layout.isEmpty()) {
        QList<QDockWidget*> inFront = m_window.findChildren<QDockWidget*>();
        inFront.removeIf([](const QDockWidget* dock) { return dock->isFloating() || dock->visibleRegion().isEmpty(); });
        m_viewports.show();
        m_viewports.showBoth();
        m_window.restoreState(std::exchange(m_layout, {}));
        std::ranges::for_each(inFront, &QDockWidget::raise);
    }
}

} // namespace keyarc
