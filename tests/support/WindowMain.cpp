#include "tests/support/WindowDriver.h"

int main(int argc, char** argv)
{
    keyarc::Renderer::prepareProcess();
    QApplication application(argc, argv);
    keyarc::test::prepareApplication(application);
    return keyarc::test::runNamedTest();
}
