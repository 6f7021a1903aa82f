#include "widgets/window/PanelMenu.h"

#include <QContextMenuEvent>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QTabBar>

namespace keyarc {
namespace {

class PanelMenu : public QObject {
public:
    explicit PanelMenu(QMainWindow& window)
        : QObject(&window)
        , m_window(window)
    {
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        const auto* click = event->type() == QEvent::ContextMenu ? static_cast<QContextMenuEvent*>(event) : nullptr;
        QDockWidget* dock = click ? panelTitledAt(click->pos()) : nullptr;
        if (!dock) {
            return false;
        }
        auto* menu = new QMenu(&m_window);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const auto& [label, area] : {std::pair("Move to the &Left", Qt::LeftDockWidgetArea),
                                          {"Move to the &Right", Qt::RightDockWidgetArea},
                                          {"Move to the &Bottom", Qt::BottomDockWidgetArea}}) {
            menu->addAction(label, dock, [this, dock, side = area] { move(*dock, side); })
                ->setEnabled(m_window.dockWidgetArea(dock) != area);
        }
        menu->addSeparator();
        menu->addAction("&Close", dock, &QWidget::close);
        menu->popup(click->globalPos());
        return true;
    }

private:
    [[nodiscard]] QDockWidget* panelTitledAt(const QPoint& point) const
    {
        QWidget* child = m_window.childAt(point);
        if (const auto* tabs = qobject_cast<QTabBar*>(child); tabs && tabs->parent() == &m_window) {
            const int tab = tabs->tabAt(tabs->mapFrom(&m_window, point));
            return tab < 0 ? nullptr : m_window.findChild<QDockWidget*>(tabs->tabText(tab));
        }
        auto* holder = qobject_cast<QDockWidget*>(child ? child->parent() : nullptr);
        return holder && holder->titleBarWidget() == child ? holder : qobject_cast<QDockWidget*>(child);
    }

    /// It joins the tabs of that side. The timeline stays on its own, below them.
    void move(QDockWidget& dock, Qt::DockWidgetArea area)
    {
        auto* timeline = m_window.findChild<QDockWidget*>("Timeline");
        const QList<QDockWidget*> docks = m_window.findChildren<QDockWidget*>();
        const auto neighbour = std::ranges::find_if(docks, [&](QDockWidget* other) {
            return other != timeline && !other->isFloating() && m_window.dockWidgetArea(other) == area;
        });
        if (neighbour != docks.end()) {
            m_window.tabifyDockWidget(*neighbour, &dock);
        } else {
            m_window.addDockWidget(area, &dock, Qt::Vertical);
            m_window.addDockWidget(Qt::BottomDockWidgetArea, timeline, Qt::Vertical);
        }
        dock.show();
        dock.raise();
    }

    QMainWindow& m_window;
};

} // namespace

void addPanelMenu(QMainWindow& window)
{
    window.installEventFilter(new PanelMenu(window));
}

} // namespace keyarc
