#include "tests/support/Registry.h"

#include <QCoreApplication>
#include <QSettings>
#include <QTemporaryDir>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    // Presets that a test saves go beside these settings, and not beside the user's.
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    return keyarc::test::runNamedTest();
}
