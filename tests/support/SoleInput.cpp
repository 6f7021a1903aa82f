#include "tests/support/SoleInput.h"

#include <QAbstractNativeEventFilter>
#include <QWidget>
#include <xcb/xproto.h>

namespace keyarc::test {
namespace {

class SoleInput : public QObject, public QAbstractNativeEventFilter {
public:
    using QObject::QObject;

    /// Headless Weston has no keyboard or pointer, so only X has events to drop.
    bool nativeEventFilter(const QByteArray& kind, void* message, qintptr* /*result*/) override
    {
        if (kind != "xcb_generic_event_t") {
            return false;
        }
        // Keys, buttons, motion, crossings and focus are numbered in a row. XInput sends its own as generic events.
        const int type = static_cast<const xcb_generic_event_t*>(message)->response_type;
        return (type >= XCB_KEY_PRESS && type <= XCB_FOCUS_OUT) || type == XCB_GE_GENERIC;
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* widget =
            event->type() == QEvent::Show || event->type() == QEvent::Hide ? qobject_cast<QWidget*>(watched) : nullptr;
        if (widget && (widget->windowType() == Qt::Window || widget->windowType() == Qt::Dialog)) {
            if (QWidget* next = event->type() == QEvent::Show ? widget : widget->parentWidget()) {
                QMetaObject::invokeMethod(
                    next, [next] { next->isVisible() ? QApplication::setActiveWindow(next->window()) : void(); },
                    Qt::QueuedConnection);
            }
        }
        return false;
    }
};

} // namespace

void takeOverInput(QApplication& application)
{
    auto* input = new SoleInput(&application);
    application.installNativeEventFilter(input);
    application.installEventFilter(input);
}

} // namespace keyarc::test
