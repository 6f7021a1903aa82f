#pragma once

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>

/// Runs programs in a folder that lasts as long as the test's own.
namespace keyarc::test {

/// The build puts it one folder above the tests.
inline QString keyarcProgram()
{
    return QCoreApplication::applicationDirPath() + "/../keyarc";
}

struct Run {
    int status;
    QByteArray output;
    QString errors;
};

inline const QTemporaryDir folder;

/// A shell finds Keyarc in $KEYARC.
inline Run runProgram(const QString& program, const QStringList& arguments)
{
    qputenv("KEYARC", QFile::encodeName(keyarcProgram()));
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start(program, arguments);
    process.waitForFinished(200'000);
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

inline Run keyarcWith(const QStringList& arguments)
{
    return runProgram(keyarcProgram(), arguments);
}

} // namespace keyarc::test
