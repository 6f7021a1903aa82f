#include "app/CommandLine.h"

#include "widgets/window/MainWindow.h"
#include "widgets/window/Theme.h"

#include <QApplication>
#include <QTimer>

namespace keyarc {

int runEditor(const Arguments& arguments)
{
    requireDisplay();
    Renderer::prepareProcess();
    QApplication application(arguments.count, arguments.words);
    QApplication::setOrganizationName("Keyarc");
    QApplication::setApplicationName("Keyarc");
    QApplication::setApplicationVersion(KEYARC_VERSION);
    applyTheme(application);

    MainWindow window;
    window.show();
    if (const QStringList words = QApplication::arguments(); words.size() > 1) {
        QTimer::singleShot(0, &window, [&window, path = words[1]] { window.openFile(path); });
    }
    return QApplication::exec();
}

} // namespace keyarc
