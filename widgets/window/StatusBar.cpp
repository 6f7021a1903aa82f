#include "widgets/window/StatusBar.h"

#include "widgets/controls/DragSurface.h"
#include "widgets/panels/GimbalNotice.h"
#include "widgets/panels/UnkeyedNotice.h"

#include <QLabel>
#include <QStatusBar>
#include <QStyle>

namespace keyarc {
namespace {

void say(QStatusBar& bar, const QString& message, bool warns)
{
    if (bar.property("warns").toBool() != warns) {
        bar.setProperty("warns", warns);
        bar.style()->polish(&bar); // The style sheet does not watch properties.
    }
    bar.showMessage(message, warns ? 12'000 : 6000);
}

} // namespace

void addStatusBar(QMainWindow& window, SceneEditor& editor, Commands& commands)
{
    QStatusBar* bar = window.statusBar();
    // The hint changes with every step of a drag. It is kept out of any layout, or each change would lay out the
    // window.
    auto* room = new QWidget;
    auto* hint = new QLabel(room);
    hint->setObjectName("Hint");
    hint->setTextFormat(Qt::PlainText);
    hint->setFixedSize(4000, 22);
    room->setFixedHeight(hint->height());
    bar->addWidget(room, 1);
    bar->addPermanentWidget(new GimbalNotice(editor));
    bar->addPermanentWidget(new UnkeyedNotice(editor, commands));
    bar->setSizeGripEnabled(false);
    bar->setFixedHeight(28); // A notice that appears in mid-drag must not resize the viewport.
    for (const DragSurface* surface : window.findChildren<DragSurface*>()) {
        QObject::connect(surface, &DragSurface::hinted, hint, [&editor, bar, hint](const QString& text) {
            hint->setText(text);
            if (editor.inGesture()) {
                bar->clearMessage();
            }
        });
    }
    QObject::connect(&editor, &SceneEditor::announced, bar,
                     [bar](const QString& message) { say(*bar, message, false); });
    QObject::connect(&editor, &SceneEditor::warned, bar, [bar](const QString& message) { say(*bar, message, true); });
    QObject::connect(&editor, &SceneEditor::opened, bar, &QStatusBar::clearMessage);
    QObject::connect(&commands, &Commands::aboutToRun, bar, &QStatusBar::clearMessage);
}

} // namespace keyarc
