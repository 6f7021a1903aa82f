#include "app/CommandLine.h"
#include "widgets/window/MainWindow.h"
#include "widgets/window/Theme.h"
#include "widgets/window/files/Recovery.h"

#include <QApplication>
#include <QTimer>

namespace keyarc {

int runEditor(const ProgramArguments& arguments)
{
    requireDisplay();
    Renderer::prepareProcess();
    QApplication application(arguments.count, arguments.words);
    QApplication::setOrganizationName("Keyarc");
    QApplication::setApplicationName("Keyarc");
    QApplication::setApplicationVersion(KEYARC_VERSION);
    QApplication::setDesktopFileName("keyarc");
    applyTheme(application);

    MainWindow window;
    window.show();
    if (arguments.count < 2) {
        window.offerStart();
    }
    QTimer::singleShot(0, &window, [&window, path = QApplication::arguments().value(1)] {
        path.isEmpty() ? void() : window.openFile(path);
        offerRecovery(window);
    });
    return QApplication::exec();
}

} // namespace keyarc
