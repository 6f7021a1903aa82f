#include "tests/support/Registry.h"

#include <QCoreApplication>
#include <QMap>
#include <QTest>

namespace keyarc::test {
namespace {

QMap<QString, TestMaker>& registeredTests()
{
    static QMap<QString, TestMaker> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, TestMaker make)
{
    registeredTests().insert(name, make);
    return true;
}

int runNamedTest()
{
    QStringList arguments = QCoreApplication::arguments();
    const TestMaker make = arguments.size() > 1 ? registeredTests().value(arguments.takeAt(1)) : nullptr;
    if (!make) {
        qCritical("Name one of these tests: %s", qPrintable(registeredTests().keys().join(' ')));
        return 2;
    }
    // CTest limits the time. QtTest's own watchdog, at five minutes, would end a sound test under a sanitizer.
    qputenv("QTEST_FUNCTION_TIMEOUT", "36000000");
    return QTest::qExec(make().get(), arguments);
}

} // namespace keyarc::test
