#include "tests/support/WindowDriver.h"

int main(int argc, char** argv)
{
    // No menu grabs X's keyboard. X would hand the focus back some time later, which cancels a drag that has begun.
    qputenv("QT_XCB_NO_GRAB_SERVER", "1");
    keyarc::Renderer::prepareProcess();
    QApplication application(argc, argv);
    keyarc::test::prepareApplication(application);
    return keyarc::test::runNamedTest();
}
