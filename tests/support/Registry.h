#pragma once

#include <QObject>
#include <memory>

/// One program holds many test classes, and runs the one that its first argument names.
namespace keyarc::test {

using TestMaker = std::unique_ptr<QObject> (*)();

bool registerTest(const char* name, TestMaker make);
/// The other arguments go to QtTest. Returns the exit status.
int runNamedTest();

} // namespace keyarc::test

/// The class has the name of its file.
#define KEYARC_TEST(Test)                                                                                              \
    [[maybe_unused]] const bool registered##Test =                                                                     \
        keyarc::test::registerTest(#Test, []() -> std::unique_ptr<QObject> { return std::make_unique<Test>(); });
