#pragma once

#include <QObject>
#include <memory>

/// One program holds many test classes, and runs the one that its first argument names.
namespace keyarc::test {

using TestMaker = std::unique_ptr<QObject> (*)();

bool registerTest(const char* name, TestMaker make);
/// Runs the class that the first argument names, and passes the other arguments to QtTest. Returns the exit status.
int runNamedTest();

} // namespace keyarc::test

/// Registers a test class, which must have the same name as its file.
#define KEYARC_TEST(Test)                                                                                              \
    [[maybe_unused]] const bool registered##Test =                                                                     \
        keyarc::test::registerTest(#Test, []() -> std::unique_ptr<QObject> { return std::make_unique<Test>(); });
