#include "widgets/window/MenuBounds.h"

#include <QApplication>
#include <QMenu>

namespace keyarc {
namespace {

class MenuBounds : public QObject {
public:
    explicit MenuBounds(QWidget& window)
        : QObject(&window)
        , m_window(window)
    {
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (auto* menu = event->type() == QEvent::Show ? qobject_cast<QMenu*>(watched) : nullptr;
            menu && m_window.isVisible()) {
            const QRect room = m_window.geometry();
            const QPoint last = room.bottomRight() - menu->rect().bottomRight();
            menu->move(std::max(std::min(menu->x(), last.x()), room.x()),
                       std::max(std::min(menu->y(), last.y()), room.y()));
        }
        return false;
    }

private:
    QWidget& m_window;
};

} // namespace

void keepMenusInside(QWidget& window)
{
    QApplication::instance()->installEventFilter(new MenuBounds(window));
}

} // namespace keyarc
